import type { Session } from '../sessions/session.js'
import { type PlacedCompaction, placeCompactions } from '../turns/place-compactions.js'
import { type Timeline, toTimeline } from '../turns/timeline.js'
import { sourceOf, type TurnMessage, type TurnToolCall } from '../turns/turn.js'
import type { Passage } from './audit-result.js'

export type HistoryItem = TurnMessage | TurnToolCall

/** A real compaction, with the session on both sides of it. */
export interface Cut extends PlacedCompaction {
  /** From 1. */
  number: number
  /** All the history before it, whether the agent still had it or not. */
  past: HistoryItem[]
  /** Up to the next compaction. */
  following: HistoryItem[]
  /** All that the agent had for its next reply, as far as the transcript shows. */
  context: string[]
}

/** A session as the audit reads it. Its items' token counts are all 0, since many never need counting. */
export interface History extends Timeline {
  session: Session
  cuts: Cut[]
  /** These words, with the place of the item that says them. */
  passageOf(item: HistoryItem, text: string): Passage
}

export function toHistory(session: Session): History {
  const timeline = toTimeline(session, () => 0)
  const { items, ids } = timeline
  const placed = placeCompactions(session, timeline)
  const cuts = placed.map((compaction, index) => {
    const { after, next } = compaction
    const following = items.slice(next, placed[index + 1]?.next)
    // A message that was queued during the compaction reaches the agent together with the summary.
    const reply = following.findIndex((item) => sourceOf(item) === 'assistant')
    const held = new Set([...after.items, ...(reply < 0 ? following : following.slice(0, reply))])
    const texts = [after.summary, after.putBack, session.system, ...[...held].map(({ text }) => text)]
    const context = texts.flatMap((text) => text || [])
    return { ...compaction, number: index + 1, past: items.slice(0, next), following, context }
  })
  const times = session.messages.flatMap(({ at, toolCalls = [] }) => [at, ...toolCalls.map(() => at)])
  const passageOf = (item: HistoryItem, text: string): Passage => ({
    text,
    by: sourceOf(item),
    id: ids[item.position],
    turn: item.turn + 1,
    at: times[item.position],
  })
  return { ...timeline, session, cuts, passageOf }
}

export function isFromUser(item: HistoryItem): item is TurnMessage {
  return sourceOf(item) === 'user'
}
