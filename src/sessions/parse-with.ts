import type { z } from 'zod'
import { InputError } from '../support/errors.js'
import { quote } from './wording.js'

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function hasFields(value: unknown, ...names: string[]): boolean {
  return isObject(value) && names.every((name) => name in value)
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

/** Parses by a schema, and words its first complaint for the person who wrote the file. */
export function parseWith<T>(schema: z.ZodType<T>, value: unknown, source: string): T {
  return parseAt([], schema, value, value, source)
}

/** The same for one field, whose name is not known until the object is read. */
export function parseField<T>(schema: z.ZodType<T>, owner: Record<string, unknown>, name: string, source: string): T {
  return parseAt([name], schema, owner[name], owner, source)
}

function parseAt<T>(path: string[], schema: z.ZodType<T>, value: unknown, root: unknown, source: string): T {
  const { data, error } = schema.safeParse(value, { error: wordIssue })
  if (!error) return data
  const [issue] = error.issues
  throw new InputError(`${source}: ${placeOf([...path, ...(issue?.path ?? [])], root)} ${issue?.message}.`)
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
    const id = isObject(value) && typeof value.id === 'string' ? ` (${quote(value.id)})` : ''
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
