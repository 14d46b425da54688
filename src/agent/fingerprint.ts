import { type Fields, isFields } from '../sessions/formats/parts/fields.js'

/**
 * All of a value's keys and leaves in a row. Unlike a hash it reads no text: a string that is still the same one is
 * compared at once, which makes it cheap to check a long history for edits at every step.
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
    if (!isFields(value)) return -1
    for (const key in value) {
      if (row[at] !== key) return -1
      const field = value[key]
      at = field === row[at + 1] ? at + 2 : follow(field, row, at + 1)
      if (at < 0) return -1
    }
  } else return mark === value ? at : -1
  return at >= 0 && row[at] === END ? at + 1 : -1
}

/** Bytes, dates and URLs are leaves. */
function hasFields(value: unknown): value is Fields {
  return isFields(value) && !('byteLength' in value) && !('toJSON' in value)
}
