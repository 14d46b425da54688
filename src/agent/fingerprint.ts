/**
 * All of a value's keys and leaves in a row. Unlike a hash it reads no text: a string that is still the same one is
 * compared at once, so a long history is checked for edits in a fraction of a millisecond.
 */
export type Fingerprint = readonly unknown[]

const LIST = Symbol('list')
const FIELDS = Symbol('fields')
const END = Symbol('end')

export function fingerprintOf(value: unknown, row: unknown[] = []): Fingerprint {
  if (Array.isArray(value)) {
    row.push(LIST)
    for (const element of value) fingerprintOf(element, row)
    row.push(END)
  } else if (hasFields(value)) {
    row.push(FIELDS)
    for (const key in value) {
      row.push(key)
      fingerprintOf(value[key], row)
    }
    row.push(END)
  } else row.push(value)
  return row
}

export function matches(value: unknown, fingerprint: Fingerprint): boolean {
  return follow(value, fingerprint, 0) === fingerprint.length
}

/** Where the value ends in the row, or -1 if it differs. */
function follow(value: unknown, row: Fingerprint, start: number): number {
  const mark = row[start]
  let at = start + 1
  if (mark === LIST) {
    if (!Array.isArray(value)) return -1
    for (let index = 0; index < value.length && at >= 0; index++) at = follow(value[index], row, at)
  } else if (mark === FIELDS) {
    if (!hasFields(value) || Array.isArray(value)) return -1
    for (const key in value) {
      at = row[at] === key ? follow(value[key], row, at + 1) : -1
      if (at < 0) break
    }
  } else return mark === value ? at : -1
  return at >= 0 && row[at] === END ? at + 1 : -1
}

/** Bytes, dates and URLs are leaves. */
function hasFields(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !('byteLength' in value) && !('toJSON' in value)
}
