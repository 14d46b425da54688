import { InputError } from '../support/errors.js'
import { nestsDeeperThan } from '../support/json.js'
import { quote } from '../support/wording.js'
import { NEEDED, type Probe, type Session } from './session.js'

export const MB = 2 ** 20

/** Each is well above real use, and low enough that passing it is found before memory runs out. */
export const LIMITS = {
  /** The JSON of one session, bookkeeping and images included. */
  sessionBytes: 256 * MB,
  /** One JSON string, which may be an embedded file that is never imported. */
  stringBytes: 48 * MB,
  /** A system prompt, a message, a summary, or a tool call's arguments or result. */
  textLength: 10_000_000,
  nesting: 200,
}

export function sessionTooLarge(): string {
  return `a session is larger than ${LIMITS.sessionBytes / MB} MB. Split it.`
}

/** Where an id stands: in which message, and whether it is one of that message's tool calls. */
type Places = Map<string, { index: number; isCall: boolean }>

/** The levels above a call's arguments, in an array of sessions. */
const LEVELS_ABOVE_ARGS = 6

/** Throws an `InputError` that starts with `source` unless the session's ids, citations and sizes are in order. */
export function checkSession(session: Session, source: string): void {
  const [problem] = problemsOf(session)
  if (problem) throw new InputError(`${source}: ${problem}`)
}

function* problemsOf(session: Session): Generator<string> {
  const { messages, compactions = [], trims = [], probes = [] } = session
  if (messages.length === 0) yield 'the session has no messages. Add some, or remove the session.'
  yield* sizeProblems(session)

  const places: Places = new Map()
  for (const [index, message] of messages.entries()) {
    for (const item of [message, ...(message.toolCalls ?? [])]) {
      const earlier = places.get(item.id)
      if (earlier) {
        yield `duplicate id ${quote(item.id)}, in messages ${earlier.index + 1} and ${index + 1}. ` +
          'Give each message and tool call an id of its own.'
      }
      places.set(item.id, { index, isCall: item !== message })
    }
  }

  const ending = `the session has no such id and ends at ${quote(messages.at(-1)?.id ?? '')}`
  function* messageProblems(citing: string, id: string | undefined): Generator<string> {
    if (id === undefined) return
    const place = places.get(id)
    if (!place) yield `${citing} ${quote(id)}, but ${ending}. Fix the id or remove it.`
    else if (place.isCall) yield `${citing} ${quote(id)}, a tool call. Name the message that made the call.`
  }

  const cuts = [
    ...compactions.map((cut, index) => ({ name: `compaction ${index + 1}`, ...cut })),
    ...trims.map((cut, index) => ({ name: `trim ${index + 1}`, ...cut })),
  ]
  for (const { name, after, keptFrom, kept = [] } of cuts) {
    yield* messageProblems(`${name} comes after`, after)
    yield* messageProblems(`${name} keeps messages from`, keptFrom)
    for (const id of kept) {
      const keeps = `${name} keeps ${quote(id)}`
      const place = places.get(id)
      if (!place) yield `${keeps}, but ${ending}. Fix the id or remove it.`
      else if (place.index > (places.get(after)?.index ?? 0)) yield `${keeps}, which comes after it. Remove the id.`
    }
  }

  const probeIds = new Set<string>()
  for (const probe of probes) {
    if (probeIds.has(probe.id)) yield `duplicate probe id ${quote(probe.id)}. Give each probe an id of its own.`
    probeIds.add(probe.id)
    yield* messageProblems(`probe ${quote(probe.id)} is asked after`, probe.after)
    yield* probeProblems(probe, places, ending)
  }
}

function* probeProblems(probe: Probe, places: Places, ending: string): Generator<string> {
  const { id, evidence, after } = probe
  const name = `probe ${quote(id)}`
  const problem = wordingProblem(probe)
  if (problem) yield `${name} ${problem}`
  for (const cited of evidence) {
    const place = places.get(cited)
    if (!place) yield `${name} cites evidence ${quote(cited)}, but ${ending}. Fix the id or remove it.`
    else if (after !== undefined && place.index > (places.get(after)?.index ?? place.index)) {
      yield `${name} is asked after ${quote(after)}, but cites the later evidence ${quote(cited)}. ` +
        'Ask it later, or cite earlier evidence.'
    }
  }
}

/** A probe has a question, or has a statement, or is `needed`. */
function wordingProblem({ kind, question, statement, answers, evidence }: Probe): string | undefined {
  if (statement?.trim()) {
    if (question?.trim()) return 'has both a question and a statement. Remove one, or make two probes.'
    if (kind === NEEDED) return `is "${NEEDED}" but has a statement. Remove the statement, or choose another kind.`
    return evidence.length === 0 ? 'has a statement but no evidence. Cite the message or call that says it.' : undefined
  }
  if (kind === NEEDED)
    return answers.length === 0 ? `is "${NEEDED}" but has no answers. Add what is needed.` : undefined
  return question?.trim() ? undefined : `has no question. Add one or a statement, or make its kind "${NEEDED}".`
}

function* sizeProblems({ system, messages, compactions = [] }: Session): Generator<string> {
  const isTooLong = (text: string | undefined): boolean => (text?.length ?? 0) > LIMITS.textLength
  const tooLong = `is longer than ${LIMITS.textLength / 1e6} million characters. Shorten or split it.`
  if (isTooLong(system)) yield `the system prompt ${tooLong}`
  for (const { id, content, toolCalls = [] } of messages) {
    if (isTooLong(content)) yield `message ${quote(id)} ${tooLong}`
    for (const { id, args, result } of toolCalls) {
      if (nestsDeeperThan(LIMITS.nesting - LEVELS_ABOVE_ARGS, args)) {
        yield `the arguments of tool call ${quote(id)} are nested too deeply. Flatten them or make them a string.`
      } else if (isTooLong(result) || isTooLong(JSON.stringify(args))) yield `tool call ${quote(id)} ${tooLong}`
    }
  }
  for (const [index, { summary, putBack }] of compactions.entries()) {
    if (isTooLong(putBack)) yield `what compaction ${index + 1} put back ${tooLong}`
    if (isTooLong(summary)) yield `the summary of compaction ${index + 1} ${tooLong}`
  }
}

/** Hands out ids that differ from the given ones and from each other. */
export class UniqueIds {
  private readonly taken: Set<string | undefined>
  private readonly lastSuffix = new Map<string, number>()

  constructor(taken: Iterable<string | undefined> = []) {
    this.taken = new Set(taken)
  }

  /** The wanted id if it is free, or else the first of `wanted-2`, `wanted-3`… that is. */
  fresh(wanted: string): string {
    let id = wanted
    while (this.taken.has(id)) {
      const suffix = (this.lastSuffix.get(wanted) ?? 1) + 1
      this.lastSuffix.set(wanted, suffix)
      id = `${wanted}-${suffix}`
    }
    this.taken.add(id)
    return id
  }
}
