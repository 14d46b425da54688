// Parsing, copying and comparing whole JSON values.
import { type Fields, isFields } from './fields.js'

/** Nothing where the text is no JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

export function nestsDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false
  if (levels === 0) return true
  // Every value of every file comes through here, so it makes no lists.
  if (Array.isArray(value)) return value.some((inner) => nestsDeeperThan(levels - 1, inner))
  for (const name in value) if (nestsDeeperThan(levels - 1, (value as Fields)[name])) return true
  return false
}

/** Arguments that a model wrote as JSON text. Models do write broken JSON, which stays text. */
export function argumentsOf(value: unknown): unknown {
  return typeof value === 'string' && /^\s*[{[]/.test(value) ? (parseJson(value) ?? value) : value
}

/** Unlike `structuredClone`, it shares the strings, which then compare at once. */
export function copyOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T
  if (!isFields(value) || isOpaque(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, copyOf(field)])) as T
}

/** Bytes, a date or a URL, whose fields do not show what it holds. */
function isOpaque(value: Fields): boolean {
  return typeof value.toJSON === 'function' || ArrayBuffer.isView(value) || value instanceof ArrayBuffer
}

/** `isDeepStrictEqual` for JSON values, at a tenth of its cost. */
export function isSameJson(value: unknown, json: unknown): boolean {
  if (value === json) return true
  if (Array.isArray(json)) {
    if (!Array.isArray(value) || value.length !== json.length) return false
    for (let index = 0; index < json.length; index++) if (!isSameJson(value[index], json[index])) return false
    return true
  }
  if (!isFields(json) || !isFields(value) || isOpaque(json)) return false
  let unmatched = 0
  for (const key in json) {
    if (!isSameJson(value[key], json[key]) || (json[key] === undefined && !(key in value))) return false
    unmatched--
  }
  for (const _ in value) unmatched++
  return unmatched === 0
}
