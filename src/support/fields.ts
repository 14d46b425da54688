// Values that came as JSON. Other programs change their files with each version, so a field that is missing or of
// another type reads as empty.

export type Fields = Readonly<Record<string, unknown>>

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {}
}

export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isFields) : []
}

/** The first of the values that is a number or a string with something in it. */
export function stringOf(...values: unknown[]): string | undefined {
  const found = values.find((value) => typeof value === 'number' || (typeof value === 'string' && value !== ''))
  return found === undefined ? undefined : String(found)
}

/** In seconds this is the year 5138; in milliseconds, 1973. */
const LEAST_MILLISECONDS = 1e11

/** Epoch seconds and milliseconds become ISO 8601. Text is left for the loader, which knows more spellings. */
export function timeOf(value: unknown): string | undefined {
  if (typeof value !== 'number') return stringOf(value)
  const date = new Date(value < LEAST_MILLISECONDS ? value * 1000 : value)
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString()
}

/** The ids from a leaf up to its root, the leaf first. A cycle ends the walk. */
export function ancestry(leaf: string | undefined, parentOf: (id: string) => string | undefined): Set<string> {
  const line = new Set<string>()
  for (let id = leaf; id !== undefined && !line.has(id); id = parentOf(id)) line.add(id)
  return line
}
