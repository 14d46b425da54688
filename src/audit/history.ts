import type { Session } from '../sessions/session.js'
import { memoize } from '../support/collections.js'
import type { CountTokens } from '../text/tokenizer.js'
import { type Held, type PlacedCompaction, placeCompactions } from '../turns/place-compactions.js'
import { type Timeline, toTimeline } from '../turns/timeline.js'
import { isToolCall, type TurnMessage, type TurnToolCall } from '../turns/turn.js'

export type HistoryItem = TurnMessage | TurnToolCall

/** A real compaction, with the session on both sides of it. */
export interface Cut extends PlacedCompaction {
  /** From 1. */
  number: number
  /** All the history before it, whether the agent still had it or not. */
  past: HistoryItem[]
  /** Up to the next compaction. */
  following: HistoryItem[]
  /** All that the agent had right after it, as far as the transcript shows. */
  context: string[]
}

/** A session as the audit reads it. */
export interface History {
  session: Session
  timeline: Timeline
  cuts: Cut[]
  /** The timeline's own counts are all 0, since much of a session never needs counting. */
  tokensOf(item: HistoryItem): number
}

export function toHistory(session: Session, countTokens: CountTokens): History {
  const timeline = toTimeline(session, () => 0)
  const placed = placeCompactions(session, timeline)
  const cuts = placed.map((compaction, index) => ({
    ...compaction,
    number: index + 1,
    past: timeline.items.slice(0, compaction.next),
    following: timeline.items.slice(compaction.next, placed[index + 1]?.next),
    context: blocksOf(compaction.after, session),
  }))
  return { session, timeline, cuts, tokensOf: memoize((item: HistoryItem) => countTokens(item.text)) }
}

export function isMessage(item: HistoryItem): item is TurnMessage {
  return !isToolCall(item)
}

export function isFromUser(item: HistoryItem): item is TurnMessage {
  return isMessage(item) && item.role === 'user'
}

function blocksOf({ summary, putBack, items }: Held, { system }: Session): string[] {
  return [summary, putBack, system, ...items.map((item) => item.text)].flatMap((text) => text || [])
}
