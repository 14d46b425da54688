import type { Session } from '../sessions/session.js'
import { memoize } from '../support/collections.js'
import { words } from '../text/normalise.js'
import type { CountTokens } from '../text/tokenizer.js'
import { type Timeline, toTimeline, wordsOfItem } from '../turns/timeline.js'
import { isToolCall } from '../turns/turn.js'

/** What stands in this many of the newest turns is no test of memory. */
export const RECENT_TURNS = 2

export type SessionItem = Timeline['items'][number]

/** A timeline that can be searched the way `retained` searches a context. */
export interface SessionIndex extends Timeline {
  /** What the item says, normalised. */
  said(item: SessionItem): string
  /** The items that hold a normalised phrase, in order. */
  mentions(phrase: string): SessionItem[]
  idOf(item: SessionItem): string
  /** The id of the turn's last message, for a probe's `after`. */
  endOf(turn: number): string | undefined
  /** What the turn and those just before it say, normalised. */
  recent(turn: number): string
  /** The tokens from the end of the item to the end of the turn. */
  tokensSince(item: SessionItem, turn: number): number
}

export function indexSession(session: Session, countTokens: CountTokens): SessionIndex {
  const timeline = toTimeline(session, countTokens)
  const { items, ids, turns } = timeline
  const texts: string[] = []
  const said = (item: SessionItem): string => texts[item.position] ?? ''
  const idOf = (item: SessionItem): string => ids[item.position] ?? ''

  const byWord = new Map<string, SessionItem[]>()
  const ends: number[] = []
  for (const item of items) {
    ends.push((ends.at(-1) ?? 0) + item.tokens)
    const found = words(wordsOfItem(item).join('\n'))
    texts.push(found.length > 0 ? ` ${found.join(' ')} ` : '')
    for (const word of found) {
      const holders = byWord.get(word)
      if (!holders) byWord.set(word, [item])
      else if (holders[holders.length - 1] !== item) holders.push(item)
    }
  }

  return {
    ...timeline,
    said,
    idOf,
    mentions: memoize((phrase) => {
      if (!phrase) return []
      const holders = phrase
        .trim()
        .split(' ')
        .map((word) => byWord.get(word) ?? [])
      const fewest = holders.reduce((a, b) => (b.length < a.length ? b : a))
      return holders.length === 1 ? fewest : fewest.filter((item) => said(item).includes(phrase))
    }),
    endOf(turn) {
      const last = turns[turn]?.items.findLast((item) => !isToolCall(item))
      return last && idOf(last)
    },
    recent: memoize((turn) =>
      turns
        .slice(Math.max(0, turn + 1 - RECENT_TURNS), turn + 1)
        .flatMap((one) => one.items.map(said))
        .join(''),
    ),
    tokensSince: (item, turn) => (ends[turns[turn]?.items.at(-1)?.position ?? 0] ?? 0) - (ends[item.position] ?? 0),
  }
}

/** Hands out `prefix-1`, `prefix-2` and so on, passing over any id that the session has already. */
export function freeIds({ messages, probes = [] }: Session): (prefix: string) => string {
  const taken = new Set(
    [...messages, ...messages.flatMap(({ toolCalls = [] }) => toolCalls), ...probes].map(({ id }) => id),
  )
  const counts = new Map<string, number>()
  return (prefix) => {
    let count = (counts.get(prefix) ?? 0) + 1
    while (taken.has(`${prefix}-${count}`)) count++
    counts.set(prefix, count)
    return `${prefix}-${count}`
  }
}
