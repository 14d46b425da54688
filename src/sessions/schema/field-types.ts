import { z } from 'zod'
import { isoDate } from '../../text/dates.js'
import { quote } from './wording.js'

/** Text, for which a bare number or `true` will do. */
export const text = z.preprocess((value, context) => {
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) {
    context.addIssue({ code: 'custom', message: 'has more digits than a JSON number keeps. Put it in quotes' })
  }
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value
}, z.string())

/** An id or a label, where spaces at the ends mean nothing. */
export const label = text.pipe(z.string().trim().min(1, 'is empty. Fill it in or remove it'))

export const date = text.transform((written, context) => {
  const reading = isoDate(written)
  if ('iso' in reading) return reading.iso
  context.addIssue({ code: 'custom', message: `${quote(written)} ${reading.problem}` })
  return z.NEVER
})

/** Exports write `null` or "" where there is no value. */
export function optional<T extends z.ZodType>(type: T) {
  return z.preprocess((value) => (value === null || value === '' ? undefined : value), type.optional()).optional()
}

/** A list, for which its one element will do. */
export function listOf<T extends z.ZodType>(type: T) {
  return z.preprocess(
    (value) => (value === undefined || value === null || Array.isArray(value) ? value : [value]),
    z.array(type),
  )
}
