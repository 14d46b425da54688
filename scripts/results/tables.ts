import type { ArmRows } from '../../src/scoring/measure.js'
import { measure } from '../../src/scoring/measure.js'
import { isQuestion } from '../../src/scoring/metrics.js'
import {
  cachedTotalTokens,
  type Measures,
  measuresOf,
  rowsByArm,
  summarizeRun,
} from '../../src/scoring/summarize-run.js'
import type { ProbeRow, Run } from '../../src/store/load-run.js'
import { unique } from '../../src/support/collections.js'
import { count, share, tokens, withInterval } from '../../src/text/figures.js'
import { table } from '../markdown-table.js'

type Columns = Record<string, (measures: Measures, rows: ProbeRow[]) => string>

const named = (strategy: string): string => `\`${strategy}\``
const windowsOf = (run: Run): number[] => unique(run.manifest.arms.flatMap(({ window }) => window ?? []))
const strategiesOf = (run: Run): string[] => unique(run.manifest.arms.map(({ strategy }) => strategy))

function armOf(run: Run, strategy: string, window: number): ArmRows {
  const arm = rowsByArm(run).find((one) => one.strategy === strategy && one.window === window)
  if (!arm) throw new Error(`The run has no ${strategy} at ${window}.`)
  return arm
}

function rewordedOf(rows: ProbeRow[], set: 'first' | 'second'): string {
  const isOfSet = ({ probe }: ProbeRow): boolean => probe.startsWith('set2-') === (set === 'second')
  const asked = rows.filter((row) => isQuestion(row) && row.info.reworded && isOfSet(row))
  return share(measure(asked, 'retained')?.mean)
}

const COLUMNS = {
  Retained: ({ retained }) => withInterval(retained),
  'Same words': ({ sameWords }) => share(sameWords?.mean),
  Reworded: ({ reworded }) => share(reworded?.mean),
  'Reworded, first set': (_, rows) => rewordedOf(rows, 'first'),
  'Reworded, second set': (_, rows) => rewordedOf(rows, 'second'),
  Unprompted: ({ unprompted }) => share(unprompted?.mean),
  Tokens: ({ totalTokens }) => tokens(totalTokens),
  'With caching': (measures) => tokens(cachedTotalTokens(measures)),
  Summarizations: ({ summarizations }) => count(summarizations),
} satisfies Columns

type Column = keyof typeof COLUMNS
const COSTS: Column[] = ['Tokens', 'With caching', 'Summarizations']

function cellsOf(run: Run, { rows, replays }: ArmRows, columns: Column[]): string[] {
  const measures = measuresOf(run, rows, replays)
  return columns.map((column) => COLUMNS[column](measures, rows))
}

function strategyTable(run: Run, window: number, strategies: string[], columns: Column[]): string {
  const rows = strategies.map((name) => [named(name), ...cellsOf(run, armOf(run, name, window), columns)])
  return table([`Window ${count(window)}`, ...columns], rows)
}

/** Every strategy of a run of the bundled dataset. */
export function fullTable(run: Run, window: number): string {
  const shares: Column[] = ['Retained', 'Same words', 'Reworded, first set', 'Reworded, second set', 'Unprompted']
  return strategyTable(run, window, strategiesOf(run), [...shares, ...COSTS])
}

/** The README's. */
export function shortTable(run: Run, window: number, strategies: string[]): string {
  return strategyTable(run, window, strategies, ['Retained', 'Same words', 'Reworded', 'Unprompted', ...COSTS])
}

/** `evidence_kept` at each window. */
export function evidenceTable(title: string, run: Run): string {
  const summaries = summarizeRun(run)
  const rows = strategiesOf(run).map((name) => [
    named(name),
    ...summaries.filter(({ strategy }) => strategy === name).map(({ evidenceKept }) => withInterval(evidenceKept)),
  ])
  return table([title, ...windowsOf(run).map(count)], rows)
}

/** The strategies at the size of a real compaction, on mined probes. */
export function recordedTable(run: Run): string {
  const atThatSize = summarizeRun(run).filter(({ window }) => window === undefined)
  const [first] = atThatSize
  const questions = count(first?.retained?.probes)
  return table(
    [
      'After a real compaction',
      `Retained (${questions})`,
      'Unprompted',
      `\`needed\` (${count(first?.needed?.probes)})`,
    ],
    atThatSize.map(({ strategy, retained, unprompted, needed }) => [
      named(strategy),
      ...[retained, unprompted, needed].map((one) => share(one?.mean)),
    ]),
  )
}
