import { z } from 'zod'
import { isoDate } from '../text/dates.js'
import { isObject } from './parse-with.js'
import { SESSION_VERSION } from './session.js'
import { quote } from './wording.js'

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
  if (!isObject(value)) return undefined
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
export function listOf<T extends z.ZodType>(type: T) {
  return z.preprocess(
    (value) => (value === undefined || value === null || Array.isArray(value) ? value : [value]),
    z.array(type),
  )
}

/** Told of each field that the format does not have and that resembles none that it has. */
type OnUnknownField = (name: string) => void

const lowerCase = label.pipe(z.string().toLowerCase())

const version = label.superRefine((written, context) => {
  if (Number.isInteger(Number(written)) && Number(written) >= 1 && Number(written) <= SESSION_VERSION) return
  const message =
    Number(written) > SESSION_VERSION
      ? `is ${written}, newer than the format that this bothways reads (${SESSION_VERSION}). Upgrade bothways`
      : `is ${quote(written)}. Make it a number from 1 to ${SESSION_VERSION}`
  context.addIssue({ code: 'custom', message })
})

/** Checked before all else: a newer format may have other fields. */
export const versionSchema = z.object({ version: optional(version) })

const role = lowerCase.pipe(
  z.enum(['user', 'assistant', 'system'], {
    error: ({ input }) =>
      `is ${quote(String(input))}. Make it "user", "assistant" or "system"` +
      (input === 'tool' ? `; a tool's output goes in the "result" of one of the "toolCalls"` : ''),
  }),
)

/** A tool's result is often recorded as the JSON that it returned. */
const result = z.unknown().transform((value) => {
  if (value === undefined || value === null) return undefined
  return typeof value === 'string' ? value : JSON.stringify(value)
})

const wording = text.refine((value) => value.trim() !== '', 'is empty. Fill it in or remove it')

export function sessionSchema(onUnknownField: OnUnknownField) {
  const object = <Shape extends z.ZodRawShape>(shape: Shape) => fieldsOf(shape, onUnknownField)
  const toolCall = object({ id: optional(label), name: label, args: z.unknown().optional(), result: result.optional() })
  const message = object({
    id: optional(label),
    role,
    content: z.preprocess((value) => (value === null ? '' : value), text),
    at: optional(date),
    speaker: optional(text),
    toolCalls: optional(listOf(toolCall)),
  })
  const compaction = object({
    after: label,
    summary: optional(text),
    keptFrom: optional(label),
    kept: optional(listOf(label)),
    putBack: optional(text),
    unseenTokens: optional(z.number().nonnegative('is below zero. Fix it or remove it')),
  })
  const probe = object({
    id: optional(label),
    kind: optional(label),
    question: optional(text),
    statement: optional(wording),
    answers: listOf(wording),
    evidence: optional(listOf(label)),
    after: optional(label),
    cues: optional(listOf(wording)),
    stale: optional(listOf(wording)),
    at: optional(date),
    scoring: optional(lowerCase.pipe(z.enum(['locomo']))),
    origin: optional(lowerCase.pipe(z.enum(['mined', 'planted', 'model-labelled']))),
  })
  return object({
    version: z.unknown().optional(),
    id: optional(label),
    system: optional(text),
    messages: z.array(message),
    compactions: optional(listOf(compaction)),
    trims: optional(listOf(object({ after: label, keptFrom: optional(label), kept: optional(listOf(label)) }))),
    probes: optional(listOf(z.preprocess(withAnswersOfStatement, probe))),
  })
}

/** A question must list its answers, since none means that the reader should abstain. A statement needs none. */
function withAnswersOfStatement(probe: unknown): unknown {
  if (!isObject(probe) || !fieldOf(probe, 'statement')) return probe
  const name = Object.keys(probe).find((key) => foldName(key) === 'answers')
  if (name === undefined && Object.keys(probe).some((key) => intendedField(key, ['answers']))) return probe
  return { ...probe, [name ?? 'answers']: fieldOf(probe, 'answers') ?? [] }
}

/** An object whose field names may be in any letter case. A name that looks like a slip for another is refused. */
function fieldsOf<Shape extends z.ZodRawShape>(shape: Shape, onUnknownField: OnUnknownField) {
  const byFoldedName = new Map(Object.keys(shape).map((field) => [foldName(field), field]))
  return z.preprocess((value, context) => {
    if (!isObject(value)) return value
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
