import type { Compaction } from '../../sessions/session.js'
import type { Timeline } from '../../turns/timeline.js'
import type { Item } from '../../turns/turn.js'
import { layOut } from '../fitting/lay-out.js'
import type { Context, Omission, Strategy } from '../strategy.js'

export const RECORDED = 'recorded'

/** A compaction of the recording, placed on its timeline. */
export interface PlacedCompaction {
  summary?: string
  /** The turn during or after which it happened. */
  turn: number
  /** The position of the first item after it, and of the first that stayed word for word. */
  next: number
  firstKept: number
}

export function placeCompactions(compactions: readonly Compaction[], { byId, items }: Timeline): PlacedCompaction[] {
  const placed = compactions.flatMap(({ after, summary, keptFrom }) => {
    const last = byId.get(after)
    if (!last) return []
    const next = items.find((item) => item.position > last.position && 'role' in item)?.position ?? items.length
    const firstKept = Math.min(next, (keptFrom === undefined ? undefined : byId.get(keptFrom)?.position) ?? next)
    return { summary: summary?.trim() || undefined, turn: last.turn, next, firstKept }
  })
  return placed.sort((a, b) => a.next - b.next)
}

/**
 * What the agent really had: its summary, what it kept, and what followed. Its `summarize` has to give the recorded
 * summaries in order; going through it lets the harness count and trace them like any others.
 */
export function recorded(compactions: readonly PlacedCompaction[]): Strategy {
  return {
    name: RECORDED,
    ignoresWindow: true,
    start({ summarize }) {
      let kept: Item[] = []
      let summary: Context['summary']
      const omissions: Omission[] = []
      const blocksOf = (items: readonly Item[]): string[] => [...(summary ? [summary.block] : []), ...layOut(items)]
      return {
        async observe(turn) {
          kept.push(...turn.items)
          for (const [index, { turn: at, next, firstKept }] of compactions.entries()) {
            if (at !== turn.index) continue
            const shown = blocksOf(kept.filter(({ position }) => position < next)).join('')
            const items = kept.filter(({ position }) => position < firstKept)
            const block = `${await summarize({ system: '', text: shown })}\n`
            summary = { block, coveredTurns: (items.at(-1)?.turn ?? turn.index) + 1 }
            kept = kept.slice(items.length)
            const detail = `Compaction ${index + 1} left it out.`
            omissions.push({ items, cause: 'dropped-by-summarizer', detail, shownIn: [index + 1] })
          }
        },
        assemble: () => ({ blocks: blocksOf(kept), summary, omissions: () => omissions }),
      }
    },
  }
}
