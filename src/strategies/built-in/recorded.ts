import { restoredAt } from '../../details/restored-text.js'
import type { StrategySettings } from '../../settings/strategy-settings.js'
import type { Held, PlacedCompaction } from '../../turns/place-compactions.js'
import type { Turn } from '../../turns/turn.js'
import { renderMessage } from '../../turns/turn.js'
import { layOut } from '../fit-to-budget.js'
import type { Context, Omission, Strategy } from '../strategy.js'

export const RECORDED = 'recorded'
const RESTORED = 'restored'

/** Whether a run's strategy replays the real compactions. A plugin may have taken the name `restored` before we did. */
export function replaysRealCompactions({
  use,
  ignoresWindow,
}: Pick<StrategySettings, 'use' | 'ignoresWindow'>): boolean {
  return use === RECORDED || (use === RESTORED && ignoresWindow === true)
}

/** `recorded`, had the `restore` hook run at each compaction. Each text comes from the turns before it alone. */
export function restored(compactions: readonly PlacedCompaction[], turns: readonly Turn[]): Strategy {
  const summarized = compactions.filter(({ isTrim }) => !isTrim)
  const texts = restoredAt(turns, summarized)
  let latest = -1
  const withTexts = compactions.map((one) => {
    if (!one.isTrim) latest++
    const putBack = [one.after.putBack, texts[latest]].filter(Boolean).join('\n\n')
    return { ...one, after: { ...one.after, putBack } }
  })
  const description = 'What the agent had, and what the restore hook would have put back after each compaction.'
  return { ...recorded(withTexts), name: RESTORED, description }
}

/**
 * What the agent really had: its summary, what it kept, what was put back, and what followed. Its `summarize` has to
 * give the recorded summaries in order; going through it lets the harness count and trace them like any others.
 */
export function recorded(compactions: readonly PlacedCompaction[]): Strategy {
  return {
    name: RECORDED,
    description: 'What the agent really had after its own compactions, with the summaries that it wrote.',
    ignoresWindow: true,
    start({ summarize }) {
      let held: Held = { items: [] }
      let summary: Context['summary']
      let count = 0
      const omissions: Omission[] = []
      const blocksOf = ({ putBack, items }: Held): string[] => [
        ...(summary ? [summary.block] : []),
        ...(putBack ? [renderMessage({ role: 'system', content: putBack })] : []),
        ...layOut(items),
      ]
      return {
        async observe(turn) {
          held = withItems(held, turn.items)
          for (const { turn: at, isTrim, next, before, after, dropped } of compactions) {
            if (at !== turn.index) continue
            const rest = turn.items.filter(({ position }) => position >= next)
            held = withItems(after, rest)
            if (isTrim) {
              omissions.push({ items: dropped, cause: 'not-selected', detail: 'The agent trimmed it.' })
              continue
            }
            const block = `${await summarize({ system: '', text: blocksOf(before).join('') })}\n`
            summary = { block, coveredTurns: (dropped.at(-1)?.turn ?? turn.index) + 1 }
            const detail = `Compaction ${++count} left it out.`
            omissions.push({ items: dropped, cause: 'dropped-by-summarizer', detail, shownIn: [count] })
          }
        },
        ignoresQuery: true,
        assemble: () => ({ blocks: blocksOf(held), summary, omissions: () => omissions }),
      }
    },
  }
}

/** What is put back after a compaction is held before its own turn comes, so some of the items may be there already. */
function withItems(held: Held, items: Readonly<Held['items']>): Held {
  const first = items[0]?.position ?? Infinity
  const earlier = held.items.filter(({ position }) => position < first)
  return { ...held, items: [...earlier, ...items] }
}
