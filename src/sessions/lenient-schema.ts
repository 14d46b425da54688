// Schemas for files that people write: they forgive what has one reading, and say plainly what is wrong with the rest.

import { z } from 'zod'
import { InputError } from '../support/errors.js'
import { fieldsOf, isFields } from '../support/fields.js'
import { quote } from '../support/wording.js'
import { isoDate } from '../text/dates.js'

/** What people write for a field when they have not looked it up. */
const OTHER_NAMES = new Map(
  Object.entries({
    system: ['systemprompt', 'instructions'],
    messages: ['turns', 'history'],
    content: ['text', 'message'],
    at: ['timestamp', 'time', 'date', 'createdat'],
    toolCalls: ['calls', 'tooluses', 'functioncall'],
    args: ['arguments', 'input', 'parameters', 'params'],
    result: ['output', 'response'],
    probes: ['questions'],
    kind: ['type', 'category'],
    answers: ['expected'],
  }),
)

/** Letter case, spaces, "_" and "-" do not tell field names apart. */
export function foldName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '')
}

/** The value of a field, however its name is written. */
export function fieldOf(value: unknown, name: string): unknown {
  if (!isFields(value)) return undefined
  return name in value ? value[name] : Object.entries(value).find(([key]) => foldName(key) === foldName(name))?.[1]
}

/** The field that an unknown name was probably meant to be. */
export function intendedField(name: string, fields: readonly string[]): string | undefined {
  const folded = foldName(name)
  return fields.find((field) => OTHER_NAMES.get(field)?.includes(folded) || isOneSlipApart(folded, foldName(field)))
}

/** One letter added, left out or changed, or two swapped. */
function isOneSlipApart(a: string, b: string): boolean {
  if (Math.max(a.length, b.length) < 4) return false
  let same = 0
  while (same < a.length && a[same] === b[same]) same++
  const [restA, restB] = [a.slice(same), b.slice(same)]
  const swapped = restA.charAt(1) + restA.charAt(0) + restA.slice(2)
  return restA.slice(1) === restB || restA === restB.slice(1) || restA.slice(1) === restB.slice(1) || swapped === restB
}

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
export function oneOrMore<T extends z.ZodType>(type: T) {
  return z.preprocess(
    (value) => (value === undefined || value === null || Array.isArray(value) ? value : [value]),
    z.array(type),
  )
}

/** An object whose field names may be in any letter case. An unknown name that looks like a slip for another is refused. */
export function anyCaseObject<Shape extends z.ZodRawShape>(shape: Shape, onUnknownField: (name: string) => void) {
  const byFoldedName = new Map(Object.keys(shape).map((field) => [foldName(field), field]))
  return z.preprocess((value, context) => {
    if (!isFields(value)) return value
    const known: Record<string, unknown> = {}
    const unknown: string[] = []
    const refuse = (message: string): void => context.addIssue({ code: 'custom', message })
    for (const [name, inner] of Object.entries(value)) {
      const field = byFoldedName.get(foldName(name))
      if (field === undefined) unknown.push(name)
      else if (field in known) refuse(`has ${quote(field)} twice, in two spellings. Remove one`)
      else known[field] = inner
    }
    for (const name of unknown) {
      const absent = Object.keys(shape).filter((field) => !(field in known))
      const intended = intendedField(name, absent)
      if (intended) refuse(`has an unknown field ${quote(name)}. Rename it to ${quote(intended)}, or remove it`)
      else onUnknownField(name)
    }
    return known
  }, z.object(shape))
}

const ELEMENT_NAMES = new Map([
  ['messages', 'message'],
  ['toolCalls', 'tool call'],
  ['compactions', 'compaction'],
  ['trims', 'trim'],
  ['probes', 'probe'],
])
const TYPE_NAMES = new Map([
  ['string', 'text'],
  ['array', 'a list'],
  ['object', 'an object'],
  ['record', 'an object'],
])

/** Parses a value, or one field of it, and words the first complaint for the person who wrote the file. */
export function parseWith<T>(schema: z.ZodType<T>, value: unknown, source: string, field?: string): T {
  const { data, error } = schema.safeParse(field ? fieldsOf(value)[field] : value, { error: wordIssue })
  if (!error) return data
  const [issue] = error.issues
  const path = [...(field ? [field] : []), ...(issue?.path ?? [])]
  throw new InputError(`${source}: ${placeOf(path, value)} ${issue?.message}.`)
}

/** ['probes', 6, 'answers'] reads `probe 7 ("p7"), "answers"`. */
function placeOf(path: readonly PropertyKey[], root: unknown): string {
  const steps: string[] = []
  let value = root
  for (const [index, key] of path.entries()) {
    value = typeof value === 'object' && value !== null ? Reflect.get(value, key) : undefined
    if (typeof key !== 'number') {
      steps.push(quote(String(key)))
      continue
    }
    const element = ELEMENT_NAMES.get(String(path[index - 1])) ?? `${steps.at(-1)} item`
    const id = isFields(value) && typeof value.id === 'string' ? ` (${quote(value.id)})` : ''
    steps.splice(-1, 1, `${element} ${key + 1}${id}`)
  }
  return steps.join(', ') || 'the session'
}

function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is missing. Add it'
  if (issue.code === 'invalid_type') {
    return `is ${kindOf(issue.input)}. Make it ${typeName(issue.expected)}`
  }
  if (issue.code === 'invalid_value') {
    const given = typeof issue.input === 'string' ? quote(issue.input) : kindOf(issue.input)
    return `is ${given}. Make it ${issue.values.map((value) => JSON.stringify(value)).join(' or ')}`
  }
  return undefined
}

function kindOf(value: unknown): string {
  if (value === null) return 'null'
  return typeName(Array.isArray(value) ? 'array' : typeof value)
}

function typeName(type: string): string {
  return TYPE_NAMES.get(type) ?? `a ${type}`
}
