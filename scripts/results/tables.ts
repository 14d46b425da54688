import { measure } from '../../src/scoring/measure.js'
import { isQuestion } from '../../src/scoring/metrics.js'
import { type ArmSummary, cachedTotalTokens, summarizeRun } from '../../src/scoring/summarize-run.js'
import type { ProbeRow, Run } from '../../src/store/load-run.js'
import { count, share, tokens, withInterval } from '../../src/text/figures.js'
import { table } from '../markdown-table.js'

type Cell = (arm: ArmSummary, rows: ProbeRow[]) => string

/** On the stand-in, only the range up to a perfect summarizer is known. */
function orRange({ atBest, ...arm }: ArmSummary, metric: 'retained' | 'unprompted'): string {
  return atBest ? `${share(arm[metric]?.mean)}–${share(atBest[metric]?.mean)}` : share(arm[metric]?.mean)
}

function rewordedOf(rows: ProbeRow[], set: 'first' | 'second'): string {
  const isOfSet = ({ probe }: ProbeRow): boolean => probe.startsWith('set2-') === (set === 'second')
  const asked = rows.filter((row) => isQuestion(row) && row.info.reworded && isOfSet(row))
  return share(measure(asked, 'retained')?.mean)
}

export const CELLS = {
  withInterval: ({ retained }) => withInterval(retained),
  retained: (arm) => orRange(arm, 'retained'),
  unprompted: (arm) => orRange(arm, 'unprompted'),
  sameWords: ({ sameWords }) => share(sameWords?.mean),
  firstSet: (_, rows) => rewordedOf(rows, 'first'),
  secondSet: (_, rows) => rewordedOf(rows, 'second'),
  evidenceKept: ({ evidenceKept }) => share(evidenceKept?.mean),
  tokens: ({ totalTokens }) => tokens(totalTokens),
  cached: (arm) => tokens(cachedTotalTokens(arm)),
  summarizations: ({ summarizations }) => count(summarizations),
} satisfies Record<string, Cell>

export type Column = [heading: string, run: Run, window: number, cell: Cell]

/** A row for each strategy. */
export function strategyTable(title: string, strategies: readonly string[], columns: readonly Column[]): string {
  const rows = strategies.map((strategy) => [
    `\`${strategy}\``,
    ...columns.map(([heading, run, window, cell]) => {
      const isOwn = (one: { strategy: string; window?: number }): boolean =>
        one.strategy === strategy && one.window === window
      const arm = summarizeRun(run).find(isOwn)
      if (!arm) throw new Error(`The run has no ${strategy} at ${window}.`)
      if (arm.atBest && cell !== CELLS.retained && cell !== CELLS.unprompted)
        throw new Error(`"${heading}" of ${strategy} would rest on the stand-in. Is the recording stale?`)
      return cell(arm, run.rows.filter(isOwn))
    }),
  ])
  return table([title, ...columns.map(([heading]) => heading)], rows)
}
