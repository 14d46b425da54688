import { CAUSES, type Loss } from '../../store/records.js'
import type { Context, Omission } from '../../strategies/strategy.js'
import type { Item } from '../../turns/turn.js'
import { holds, type Literal } from './retention.js'

/** One summarizer call of a replay. */
export interface SummaryCall {
  turn: number
  request: string
  reply: string
}

export interface LossInquiry {
  /** The evidence that is not in the context, with what holds the answer first. */
  missing: readonly Item[]
  /** Absent where the answer is not literal, and so cannot be followed through summaries. */
  literal?: Literal
  context: Context
  calls: readonly SummaryCall[]
  normalised(text: string): string
}

/** Why a detail is not in a context: the strategy's reason, checked against what the summarizer was really sent. */
export function findLoss(inquiry: LossInquiry): Loss {
  // All are read, so that the strategy cannot learn from where the reading stops which item is the evidence.
  const omissions = [...(inquiry.context.omissions?.() ?? [])]
  const losses = inquiry.missing.flatMap((item) => {
    const own = omissions.filter(({ items }) => items.includes(item))
    return own.length > 0 ? [joinLosses(own.map((omission) => lossFor(omission, inquiry)))] : []
  })
  // Where any evidence reached the summarizer, the prompt's owner can do something about it.
  const loss = losses.find(({ cause }) => cause === 'dropped-by-summarizer') ?? losses[0]
  return loss ?? { cause: 'unknown', detail: 'The strategy gave no reason for leaving it out.' }
}

function joinLosses([first, ...others]: Loss[]): Loss {
  const also = others.filter(({ cause }) => cause !== first?.cause)
  return { cause: first?.cause ?? 'unknown', detail: [first, ...also].map((loss) => loss?.detail).join(' ') }
}

function lossFor(omission: Omission, { literal, calls, normalised, context }: LossInquiry): Loss {
  const { cause, shownIn = [], score, bar } = omission
  const scores =
    score === undefined || bar === undefined ? '' : ` It scored ${figure(score)}; the bar was ${figure(bar)}.`
  // A plugin in plain JavaScript can give any cause.
  const given: Loss = {
    cause: CAUSES.includes(cause) ? cause : 'unknown',
    detail: `${omission.detail ?? cause}${scores}`,
  }
  if (shownIn.length === 0) return given
  if (!literal)
    return { cause: 'unknown', detail: `It went into summary ${shownIn[0]}, where a paraphrase may have survived.` }

  const has = (text: string | undefined): boolean => holds(normalised(text ?? ''), literal)
  const shown = shownIn.find((call) => has(calls[call - 1]?.request))
  if (shown === undefined) return given
  const lastKept = calls.findLastIndex(({ reply }, index) => index + 1 >= shown && has(reply)) + 1
  const named = (call: number): string => `summary ${call} (after turn ${(calls[call - 1]?.turn ?? 0) + 1})`
  if (lastKept === calls.length) {
    return {
      cause: 'shed',
      detail: `The latest summary has it, but ${context.summary ? 'was shortened' : 'was left out'}.`,
    }
  }
  return {
    cause: 'dropped-by-summarizer',
    detail:
      lastKept === 0
        ? `The summarizer was shown it for ${named(shown)}, and left it out.`
        : `It was shown for ${named(shown)}, lasted until summary ${lastKept}, and was lost in ${named(lastKept + 1)}.`,
  }
}

function figure(value: number): string {
  return String(Number(value.toPrecision(3)))
}
