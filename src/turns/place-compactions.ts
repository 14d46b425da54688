import type { Compaction, Session } from '../sessions/session.js'
import { sum, unique } from '../support/collections.js'
import type { CountTokens } from '../text/tokenizer.js'
import type { Timeline } from './timeline.js'
import { isToolCall } from './turn.js'

type TimelineItem = Timeline['items'][number]

/** What an agent had at one moment, beside the session's system prompt. */
export interface Held {
  /** Of the latest compaction. Absent before the first, and where it is unreadable. */
  summary?: string
  /** What the harness put back with that summary, where it is none of the session's messages. */
  putBack?: string
  /** The messages and tool calls that it had word for word, in order. */
  items: TimelineItem[]
}

/** With the system prompt. `tokensOf` is for a timeline whose items were not counted. */
export function tokensHeld(
  { summary, putBack, items }: Held,
  { system }: Session,
  countTokens: CountTokens,
  tokensOf = (item: TimelineItem): number => item.tokens,
): number {
  return sum([system, summary, putBack].map((text) => countTokens(text ?? ''))) + sum(items.map(tokensOf))
}

/** A compaction of the recording, placed on its timeline. */
export interface PlacedCompaction {
  compaction: Compaction
  /** It only dropped messages. */
  isTrim: boolean
  /** The turn during or after which it happened. */
  turn: number
  /** The position of the first item after it. */
  next: number
  before: Held
  /** Its items are those that were kept, and then the harness's own messages up to the next reply. */
  after: Held
  /** The items of `before` that are not in `after`. */
  dropped: TimelineItem[]
}

type Recording = Pick<Session, 'compactions' | 'trims'>

/** The compactions in the order in which they happened, each with what the agent had just before and just after it. */
export function placeCompactions(session: Recording, timeline: Timeline): PlacedCompaction[] {
  return placeWithTrims(session, timeline).filter(({ isTrim }) => !isTrim)
}

export function placeWithTrims({ compactions = [], trims = [] }: Recording, timeline: Timeline): PlacedCompaction[] {
  const { items, ids, byId } = timeline
  const ordered = inOrder([...compactions, ...trims], timeline)
  const trimming = new Set(trims)
  let carried: Held = { items: [] }
  let seen = 0
  return ordered.map(({ compaction, turn, next }, index) => {
    const { summary, keptFrom, kept, putBack } = compaction
    const before = { ...carried, items: [...carried.items, ...items.slice(seen, next)] }
    const tailStart = (keptFrom === undefined ? undefined : byId.get(keptFrom)?.position) ?? next
    const keptIds = new Set<string | undefined>(kept)
    const stays = ({ position }: TimelineItem): boolean => position >= tailStart || keptIds.has(ids[position])
    // An item that is named may have come back, after an earlier compaction left it out.
    const named = (kept ?? []).flatMap((id) => byId.get(id) ?? [])
    const staying = unique([...before.items.filter(stays), ...named]).sort((a, b) => a.position - b.position)
    const isTrim = trimming.has(compaction)
    carried = { ...(isTrim ? carried : { summary: summary?.trim() || undefined, putBack }), items: staying }
    seen = next
    const attached = attachedBeforeReply(items.slice(next, ordered[index + 1]?.next))
    const after = { ...carried, items: [...carried.items, ...attached] }
    return { compaction, isTrim, turn, next, before, after, dropped: before.items.filter((item) => !stays(item)) }
  })
}

function inOrder(
  compactions: readonly Compaction[],
  { byId, items }: Timeline,
): Pick<PlacedCompaction, 'compaction' | 'turn' | 'next'>[] {
  const placed = compactions.flatMap((compaction) => {
    const last = byId.get(compaction.after)
    if (!last) return []
    let next = last.position + 1
    while (isCall(items[next])) next++
    return { compaction, turn: last.turn, next }
  })
  return placed.sort((a, b) => a.next - b.next)
}

function isCall(item: TimelineItem | undefined): boolean {
  return item !== undefined && isToolCall(item)
}

/** Agents put instructions and files back as messages, some of them only once the person has spoken again. */
function attachedBeforeReply(following: readonly TimelineItem[]): TimelineItem[] {
  const attached: TimelineItem[] = []
  for (const item of following) {
    if (isToolCall(item) || item.role === 'assistant') break
    if (item.role === 'system') attached.push(item)
  }
  return attached
}
