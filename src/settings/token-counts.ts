import type { z } from 'zod'
import { InputError } from '../support/errors.js'
import { listOf, type ValueType, whole, type Zod } from './value-types.js'

const WRITTEN = /^\s*(?:(\d{1,3}(?:[,_ \u00a0\u202f]\d{3})+|\d+(?:_\d+)*)|(\d*\.?\d+) ?([kKmM]))\s*$/
const ADVICE = 'Give a whole number of tokens, such as 8192, 200k or 1M'
const COMMAS = 'Commas part windows'

/** Reads "8192", "200,000", "200_000", "8k" and "1.5M". A k is 1,000. */
export function readTokenCount(text: string): number | undefined {
  const [, digits, amount, unit = ''] = WRITTEN.exec(text) ?? []
  if (digits) return Number(digits.replace(/\D/g, ''))
  const count = Number(`${amount}e${/k/i.test(unit) ? 3 : 6}`)
  return Number.isSafeInteger(count) ? count : undefined
}

export interface TokenCount extends ValueType<number> {
  configSchema(zod: Zod): z.ZodType<number>
}

/** For every setting that counts tokens. */
export function tokenCount(least: number, advice = ADVICE): TokenCount {
  return {
    ...whole(least),
    configSchema(z) {
      const count = z.int(advice).min(least, advice)
      return z.union([count, z.string().regex(WRITTEN, advice).transform(readTokenCount).pipe(count)], advice)
    },
    fromFlag(given) {
      const count = readTokenCount(given) ?? Number(given.trim() || Number.NaN)
      // "200.000" is a number too, but not the one that was meant.
      if (!Number.isFinite(count) || /^\d{1,3}\.\d{3}$/.test(given)) throw new InputError(`${ADVICE}.`)
      return count
    },
  }
}

export const windows = listOf(tokenCount(1, `${ADVICE}. ${COMMAS} in a list`), { split: splitWindows })

/** No window is written with a zero in front, so the comma in "200,000" parts none. */
function splitWindows(given: string): string[] {
  const joined = /^\d,\d{3},\d{3}$/.test(given) && given.includes(',0') ? given.replaceAll(',', '') : given
  const parted = joined.replace(/(?<=\d),(?=0\d\d(?!\w))/g, '')
  const [unclear] = /(?<![\w.])\d{1,2}(,\d{3})+(?!\w)/.exec(parted) ?? []
  if (unclear) throw new InputError(`${COMMAS}: write ${unclear.replaceAll(',', '')}, not ${unclear}.`)
  return parted.split(',').filter((part) => part.trim())
}

/** For windows that are too small: they may be the pieces of one number, as 262,144 gives. */
export function commaAdvice(given: readonly number[]): string {
  const [first, ...others] = given
  if (others.length === 0 || given.some((window) => window >= 1000)) return ''
  return ` ${COMMAS}: for one, write ${first}${others.map((group) => String(group).padStart(3, '0')).join('')}.`
}
