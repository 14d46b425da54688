import { CAUSES, type Loss } from '../store/records.js'
import type { Context, Omission } from '../strategies/strategy.js'
import { memoizeWeakly } from '../support/collections.js'
import type { Corpus } from '../text/corpus.js'
import { wordsOfItem } from '../turns/timeline.js'
import type { TurnMessage, TurnToolCall } from '../turns/turn.js'
import type { FateIn } from './probe-facts.js'
import { holds, type Literal } from './retention.js'

/** One summarizer call of a replay. */
export interface SummaryCall {
  turn: number
  request: string
  reply: string
}

/** So much of the start or the end of a text does not turn up in a request by chance. */
const SAMPLE_LENGTH = 40
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' }

/** Users' code often sends its history as JSON, in which "\n" glues a letter to the next word, and "é" may be a number. */
const formsOf = memoizeWeakly(({ request }: SummaryCall): string[] => {
  const decoded = request.replace(/\\+(?:u([0-9a-f]{4})|([nrt"']))/gi, (_, code?: string, letter = '') =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPED[letter] ?? letter),
  )
  return decoded === request ? [request] : [request, decoded]
})

export function wasSent(call: SummaryCall | undefined, isThere: (request: string) => boolean): boolean {
  return call !== undefined && formsOf(call).some(isThere)
}

function hasSomeOf(text: string, request: string): boolean {
  return request.includes(text.slice(0, SAMPLE_LENGTH)) || request.includes(text.slice(-SAMPLE_LENGTH))
}

/** The calls, counted from 1, that were sent some of an item, or else its detail. */
function callsShown(
  item: TurnMessage | TurnToolCall,
  calls: readonly SummaryCall[],
  hasDetail: (request: string) => boolean,
): number[] {
  const isThere = (request: string): boolean =>
    wordsOfItem(item).some((part) => hasSomeOf(part, request)) || hasDetail(request)
  // The call just before a turn can have that turn's pending message.
  return calls.flatMap((call, index) => (call.turn + 1 >= item.turn && wasSent(call, isThere) ? index + 1 : []))
}

type Evidence = TurnMessage | TurnToolCall

export interface LossInquiry {
  /** The evidence that is not in the context, with what holds the answer first. */
  missing: readonly Evidence[]
  /** Absent where the answer is not literal. */
  literal?: Literal
  fateIn: FateIn
  context: Context
  calls: readonly SummaryCall[]
  corpus: Corpus
}

/** Why a detail is not in a context: the strategy's reason, checked against what the summarizer was really sent. */
export function findLoss(inquiry: LossInquiry): Loss {
  // All are read, so that the strategy cannot learn from where the reading stops which item is the evidence.
  const omissions = [...(inquiry.context.omissions?.() ?? [])]
  const losses = inquiry.missing.flatMap((item) => {
    const own = omissions.filter(({ items }) => items.includes(item))
    return own.length > 0 ? [joinLosses(own.map((omission) => lossFor(item, omission, inquiry)))] : []
  })
  // Where any evidence reached the summarizer, the prompt's owner can do something about it.
  const loss = losses.find(({ cause }) => cause === 'dropped-by-summarizer') ?? losses[0]
  return loss ?? { cause: 'unknown', detail: 'The strategy gave no reason for leaving it out.' }
}

function joinLosses([first, ...others]: Loss[]): Loss {
  const also = others.filter(({ cause }) => cause !== first?.cause)
  return { ...first, cause: first?.cause ?? 'unknown', detail: [first, ...also].map((loss) => loss?.detail).join(' ') }
}

function lossFor(item: Evidence, omission: Omission, { literal, fateIn, calls, corpus, context }: LossInquiry): Loss {
  const { cause, score, bar } = omission
  const scores =
    score === undefined || bar === undefined ? '' : ` It scored ${figure(score)}; the bar was ${figure(bar)}.`
  // A plugin in plain JavaScript can give any cause.
  const given: Loss = {
    cause: CAUSES.includes(cause) ? cause : 'unknown',
    detail: `${omission.detail ?? cause}${scores}`,
  }
  const has = (text: string): boolean => literal !== undefined && holds(corpus.pieceOf(text).normalised, literal)
  // Users' code lays a request out in its own way, so there the detail counts and not the item's whole text.
  const isOpaque = omission.shownIn === 'any'
  const fateOf = (text: string) => fateIn([text], { fateOnly: true }).fate
  const shownIn = omission.shownIn === 'any' ? callsShown(item, calls, has) : (omission.shownIn ?? [])
  if (shownIn.length === 0) return given

  const shows = (request: string): boolean =>
    literal
      ? has(request)
      : wordsOfItem(item).every((part) => request.includes(part)) || (isOpaque && fateOf(request) === 'kept')
  const shown = shownIn.find((call) => wasSent(calls[call - 1], shows))
  const neverShown = (): boolean =>
    !shownIn.some((call) => wasSent(calls[call - 1], (request) => fateOf(request) !== 'lost'))
  if (shown === undefined && cause === 'dropped-by-summarizer') return { ...given, summary: shownIn[0] }
  if (shown === undefined && (literal || (isOpaque && neverShown()))) return given
  if (shown === undefined) return { cause: 'unknown', detail: `Only a part of it went into summary ${shownIn[0]}.` }

  let lastKept = calls.findLastIndex(({ reply }, index) => index + 1 >= shown && has(reply)) + 1
  // A summary that only reworded it is not the one to blame.
  for (const { reply } of calls.slice(Math.max(lastKept, shown - 1))) {
    if (fateOf(reply) !== 'kept') break
    lastKept = Math.max(lastKept + 1, shown)
  }
  const named = (call: number): string => `summary ${call} (after turn ${(calls[call - 1]?.turn ?? 0) + 1})`
  if (lastKept === calls.length) {
    return {
      cause: 'shed',
      detail: `The latest summary has it, but ${context.summary ? 'was shortened' : 'was left out'}.`,
    }
  }
  const summary = calls[lastKept - 1]?.reply
  const passesOn = (request: string): boolean => (has(summary ?? '') ? has(request) : hasSomeOf(summary ?? '', request))
  if (isOpaque && summary && !calls.slice(lastKept).some((call) => wasSent(call, passesOn))) {
    const detail = `It was in ${named(lastKept)}, which the function later removed without sending it to its model.`
    return { cause: 'never-summarized', detail }
  }
  return {
    cause: 'dropped-by-summarizer',
    summary: lastKept === 0 ? shown : lastKept + 1,
    detail:
      lastKept === 0
        ? `The summarizer was shown it for ${named(shown)}, and left it out.`
        : `It was shown for ${named(shown)}, lasted until summary ${lastKept}, and was lost in ${named(lastKept + 1)}.`,
  }
}

function figure(value: number): string {
  return String(Number(value.toPrecision(3)))
}
