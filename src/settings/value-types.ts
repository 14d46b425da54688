import type { z } from 'zod'
import { InputError } from '../support/errors.js'

/** Zod is handed in, so that `--help` need not load it. */
export type Zod = typeof z

/** What a setting's values are, and how they are read from a flag and from a config file. */
export interface ValueType<T> {
  schema(zod: Zod): z.ZodType
  /** Where a config may write more, or less, than `schema` says. */
  configSchema?(zod: Zod): z.ZodType
  /** `beside` finds a path from the config's folder. */
  fromConfig?(value: T, beside: (path: string) => string): T
  /** Without it, the flag's text is the value. `earlier` is there when the flag is repeated. */
  fromFlag?(text: string, earlier?: T): T
  /** What is wrong with a value, to follow the flag's name. */
  fault?(value: T): string | undefined
}

export const text: ValueType<string> = { schema: (z) => z.string().min(1) }
export const yesOrNo: ValueType<boolean> = { schema: (z) => z.boolean() }
export const path: ValueType<string> = { schema: (z) => z.string(), fromConfig: (file, beside) => file && beside(file) }

export const folderOrNone: ValueType<string | false> = {
  schema: (z) => z.union([z.string(), z.literal(false)]).describe('false turns it off'),
  fromConfig: (folder, beside) => folder && beside(folder),
}

function numeric(
  wanted: string,
  accepts: (value: number) => boolean,
  schema: (zod: Zod) => z.ZodType,
): ValueType<number> {
  return {
    schema,
    fault: (value) => (accepts(value) ? undefined : `is ${value}. Give ${wanted}.`),
    fromFlag(given) {
      const value = Number(given.trim().replace(/^\$/, ''))
      if (given.trim() === '' || !Number.isFinite(value)) throw new InputError(`Give ${wanted}.`)
      return value
    },
  }
}

export const dollars = numeric(
  'a number of dollars, such as 2.50',
  (value) => value >= 0,
  (z) => z.number().min(0),
)
export const seconds = numeric(
  'a number of seconds above 0',
  (value) => value > 0,
  (z) => z.number().positive(),
)

const TTL_WANTED = 'a number of seconds, such as 300, or never'

export const secondsOrNever: ValueType<number | 'never'> = {
  schema: (z) => z.union([z.number().min(0), z.literal('never', `Give ${TTL_WANTED}`)]),
  fault: (value) =>
    value === 'never' || (Number.isFinite(value) && value >= 0) ? undefined : `is ${value}. Give ${TTL_WANTED}.`,
  fromFlag(given) {
    if (/^\s*never\s*$/i.test(given)) return 'never'
    if (!/^\s*\d*\.?\d+\s*$/.test(given)) throw new InputError(`Give ${TTL_WANTED}.`)
    return Number(given)
  },
}

export function whole(least: number): ValueType<number> {
  const accepts = (value: number): boolean => Number.isSafeInteger(value) && value >= least
  return numeric(`a whole number from ${least} up`, accepts, (z) => z.int().min(least))
}

export function oneOf<const T extends string>(known: readonly T[]): ValueType<T> {
  return {
    schema: (z) => z.enum(known),
    fault: (value) => (known.includes(value) ? undefined : `is "${value}". Use ${known.join(' or ')}.`),
  }
}

/** A flag may be repeated, and `split` may find several items in each. A config may give one item with no brackets. */
export function listOf<T>(
  item: ValueType<T>,
  { least = 1, split = (given: string): string[] => given.split(',').flatMap((part) => part.trim() || []) } = {},
): ValueType<readonly T[]> {
  return {
    schema: (z) => z.array(item.schema(z)),
    configSchema: (z) => oneOrMore(z, (item.configSchema ?? item.schema)(z), least),
    fromConfig: (items, beside) => ([items].flat() as T[]).map((one) => item.fromConfig?.(one, beside) ?? one),
    fromFlag: (given, earlier = []) => [...earlier, ...split(given).map((one) => item.fromFlag?.(one) ?? (one as T))],
    fault: (items) =>
      items.length < least
        ? 'lists nothing. Give it a value, or leave it out.'
        : items.map((one) => item.fault?.(one)).find(Boolean),
  }
}

export function oneOrMore(z: Zod, item: z.ZodType, least = 1): z.ZodType {
  return z.union([item, z.array(item).min(least)])
}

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
