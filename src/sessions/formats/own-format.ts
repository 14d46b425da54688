import { z } from 'zod'
import { InputError } from '../../support/errors.js'
import { isFields } from '../../support/fields.js'
import { firstFew, quote } from '../../support/wording.js'
import { UniqueIds } from '../check-session.js'
import {
  anyCaseObject,
  date,
  fieldOf,
  foldName,
  intendedField,
  label,
  oneOrMore,
  optional,
  parseWith,
  text,
} from '../lenient-schema.js'
import { NEEDED, SESSION_VERSION } from '../session.js'
import type { Draft, ImportContext } from './format.js'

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
const versionSchema = z.object({ version: optional(version) })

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

// Building the schema costs more than parsing a short session, so one serves all and this set is cleared for each.
const unknownFields = new Set<string>()
const object = <Shape extends z.ZodRawShape>(shape: Shape) => anyCaseObject(shape, (name) => unknownFields.add(name))

const toolCall = object({ id: optional(label), name: label, args: z.unknown().optional(), result: result.optional() })
const message = object({
  id: optional(label),
  role,
  content: z.preprocess((value) => (value === null ? '' : value), text),
  at: optional(date),
  speaker: optional(text),
  toolCalls: optional(oneOrMore(toolCall)),
})
const compaction = object({
  after: label,
  summary: optional(text),
  keptFrom: optional(label),
  kept: optional(oneOrMore(label)),
  putBack: optional(text),
  unseenTokens: optional(z.number().nonnegative('is below zero. Fix it or remove it')),
})
const probe = object({
  id: optional(label),
  kind: optional(label),
  question: optional(text),
  statement: optional(wording),
  answers: oneOrMore(wording),
  evidence: optional(oneOrMore(label)),
  after: optional(label),
  cues: optional(oneOrMore(wording)),
  stale: optional(oneOrMore(wording)),
  at: optional(date),
  scoring: optional(lowerCase.pipe(z.enum(['locomo']))),
  origin: optional(lowerCase.pipe(z.enum(['mined', 'planted', 'model-labelled']))),
})
const sessionSchema = object({
  version: z.unknown().optional(),
  id: optional(label),
  system: optional(text),
  messages: z.array(message),
  compactions: optional(oneOrMore(compaction)),
  trims: optional(oneOrMore(object({ after: label, keptFrom: optional(label), kept: optional(oneOrMore(label)) }))),
  probes: optional(oneOrMore(z.preprocess(withAnswersOfStatement, probe))),
})

/** A question must list its answers, since none means that the reader should abstain. A statement needs none. */
function withAnswersOfStatement(probe: unknown): unknown {
  if (!isFields(probe) || !fieldOf(probe, 'statement')) return probe
  const name = Object.keys(probe).find((key) => foldName(key) === 'answers')
  if (name === undefined && Object.keys(probe).some((key) => intendedField(key, ['answers']))) return probe
  return { ...probe, [name ?? 'answers']: fieldOf(probe, 'answers') ?? [] }
}

/** No other format has these fields, so their owner is ours whatever its messages look like. */
export function isMarkedAsOurs(value: unknown): boolean {
  const has = (name: string): boolean => fieldOf(value, name) !== undefined
  if (has('probes') || has('compactions') || has('trims') || (has('version') && has('messages'))) return true
  const messages = fieldOf(value, 'messages')
  if (!Array.isArray(messages)) return false
  // An importer of chat messages would pass over a misspelt `probes` in silence.
  const hasSlip = Object.keys(Object(value)).some((name) => intendedField(name, ['probes', 'compactions']))
  return hasSlip || messages.some(hasFieldOfOurs)
}

function hasFieldOfOurs(message: unknown): boolean {
  const calls = fieldOf(message, 'toolCalls')
  const hasOurCall = [calls].flat().some((call) => (fieldOf(call, 'args') ?? fieldOf(call, 'result')) !== undefined)
  return hasOurCall || (fieldOf(message, 'at') ?? fieldOf(message, 'speaker')) !== undefined
}

/** Reads our own format. Without `warn`, an unknown field is refused, so that it is never lost silently. */
export function readOwnFormat(value: unknown, source: string, warn?: ImportContext['warn']): Draft {
  parseWith(versionSchema, { version: fieldOf(value, 'version') }, source)
  unknownFields.clear()
  const { version: _version, probes = [], ...session } = parseWith(sessionSchema, value, source)
  if (unknownFields.size > 0) {
    const names = firstFew([...unknownFields].map(quote))
    if (!warn) throw new InputError(`${source}: the session format has no field ${names}. Rename or remove it.`)
    warn(`left out fields that the session format does not have: ${names}`)
  }
  const probeIds = new UniqueIds(probes.map((probe) => probe.id))
  // Stored hashes of sessions rest on this order of keys.
  const filled = probes.map(({ id, kind = 'fact', question, statement, answers, evidence = [], ...rest }, index) => ({
    id: id ?? probeIds.fresh(`p${index + 1}`),
    kind: kind.toLowerCase() === NEEDED ? NEEDED : kind,
    ...{ question, statement, answers, evidence, ...rest },
  }))
  return { ...session, probes: filled }
}
