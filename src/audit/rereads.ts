import { sum } from '../support/collections.js'
import { isToolCall } from '../turns/turn.js'
import type { Cut, History, HistoryItem } from './history.js'
import { type FileRead, readOf } from './tool-calls.js'

export const REREAD_TURNS = 20

/** The tokens of calls that read lines of a file which had been read before, in so many turns. */
export interface Rereads {
  tokens: number
  /** Fewer than `REREAD_TURNS` near either end of the session. */
  turns: number
}

/** Agents read files again all the time, so the turns before a compaction show what is usual. */
export function rereadCounter({
  timeline: { items },
  tokensOf,
}: History): (cut: Cut) => { before: Rereads; after: Rereads } {
  const again = new Set<HistoryItem>()
  const earlier = new Map<string, FileRead[]>()
  for (const item of items) {
    const read = isToolCall(item) && item.result !== undefined && readOf(item)
    if (!read) continue
    const others = earlier.get(read.path) ?? []
    if (others.some(({ first, last }) => first <= read.last && read.first <= last)) again.add(item)
    others.push(read)
    earlier.set(read.path, others)
  }
  const count = (within: readonly HistoryItem[]): Rereads => ({
    tokens: sum(within.filter((item) => again.has(item)).map(tokensOf)),
    turns: new Set(within.map((item) => item.turn)).size,
  })
  return ({ past, next, turn }) => {
    const firstAfter = items[next]?.turn ?? 0
    return {
      before: count(past.filter((item) => item.turn > turn - REREAD_TURNS)),
      after: count(items.slice(next).filter((item) => item.turn < firstAfter + REREAD_TURNS)),
    }
  }
}
