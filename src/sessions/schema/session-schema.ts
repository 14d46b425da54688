import { z } from 'zod'
import { SESSION_VERSION } from '../session.js'
import { fieldOf, foldName, intendedField } from './field-names.js'
import { date, label, listOf, optional, text } from './field-types.js'
import { isObject } from './has-fields.js'
import { quote } from './wording.js'

/** Told of each field that the format does not have and that resembles none that it has. */
type OnUnknownField = (name: string) => void

const lowerCase = label.pipe(z.string().toLowerCase())

const version = label.superRefine((written, context) => {
  if (Number.isInteger(Number(written)) && Number(written) >= 1 && Number(written) <= SESSION_VERSION) return
  const message =
    Number(written) > SESSION_VERSION
      ? `is ${written}, newer than the format that this bothways reads (${SESSION_VERSION}). Upgrade bothways`
      : `is ${quote(written)}. Make it 1 or ${SESSION_VERSION}`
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
