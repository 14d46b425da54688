import { DIMENSIONS, fidelityByGroup } from '../scoring/breakdown.js'
import { METRICS } from '../scoring/metrics.js'
import { pairings } from '../scoring/pairings.js'
import { type ArmSummary, judgeSummaries, rowsByArm, summarizeRun } from '../scoring/summarize-run.js'
import type { Run } from '../store/load-run.js'
import { groupBy } from '../support/collections.js'
import { armName, count, share } from '../text/figures.js'
import { plainLine } from '../text/plain-text.js'
import {
  basisName,
  headlines,
  lostInRecording,
  missionFindings,
  notesOf,
  sizeOf,
  unbeatenArms,
} from './bench-verdict.js'
import type { Document, Table } from './render/document.js'
import { toText } from './render/text.js'
import { breakdownTable, causesTable, figuresTable, metricColumns, totalColumns, usageTable } from './run-tables.js'
import { isOneSweep, sweepBlocks } from './sweeps.js'

const MOST_GROUPS = 14

/** A run for the terminal, in about a screen: Compact against Thrift, then every strategy, then what was not measured. */
export function runText(run: Run, verbose = false): string {
  const summaries = summarizeRun(run)
  const { windows, repeats } = run.manifest.settings
  const size = [...sizeOf(run), ...(repeats > 1 ? [`${repeats} repeats`] : [])].join(', ')
  const unbeaten = unbeatenArms(run).map((arm) => (windows.length > 1 ? armName(arm) : arm.strategy))
  const realFirst = [...groupBy(summaries, ({ window }) => window)].sort(([a = 0], [b = 0]) => a - b)
  return toText([
    `${size}. Fidelity is ${basisName(run)}, with its 95% interval.`,
    ...missionFindings(run).map(({ verdict, cost, more }, place) => ({
      lines: [verdict, cost, ...(verbose || place === 0 ? more : [])],
    })),
    ...realFirst.map(([window, arms]) => (verbose || !isOneSweep(run, arms)) && summaryTable(window, arms, verbose)),
    ...sweepBlocks(run),
    lostInRecording(run),
    ...(verbose ? [...breakdowns(run), ...judgeTables(run)] : []),
    usageTable(run),
    {
      lines: [
        ...headlines(run, summaries, pairings(run)),
        ...(unbeaten.length > 0 ? [`Not clearly beaten on both fidelity and tokens: ${unbeaten.join(', ')}.`] : []),
      ],
    },
    { notes: notesOf(run) },
  ])
}

function summaryTable(window: number | undefined, arms: readonly ArmSummary[], verbose: boolean): Table {
  const title = window === undefined ? 'After real compactions,\nat the same size' : `Window ${count(window)}`
  // Where most answers do not stand in their evidence, as in LoCoMo, the evidence is the figure to read.
  const fewAnswers = arms.some(
    ({ evidenceKept, fidelity }) => (evidenceKept?.probes ?? 0) > 1.5 * (fidelity?.probes ?? 0),
  )
  const metrics = metricColumns(arms, 'terminal').filter(
    ({ metric }) => verbose || (metric && METRICS[metric].brief) || (metric === 'evidenceKept' && fewAnswers),
  )
  return figuresTable(title, arms, plainLine, [...metrics, ...totalColumns(arms, 'terminal')])
}

/** Of the first window. Those of every window would bury the rest, and breakdown.csv has them all. */
function breakdowns(run: Run): Document {
  const { windows, repeats } = run.manifest.settings
  const arms = rowsByArm(run).filter(({ window }) => window === windows[0])
  const at = windows.length > 1 ? `, at ${count(windows[0])}` : ''
  return [
    ...DIMENSIONS.map(
      ({ of, terminal }) =>
        terminal && breakdownTable(terminal + at, arms, fidelityByGroup(arms, of), plainLine, MOST_GROUPS),
    ),
    causesTable(`Why probes were missed${at}${repeats > 1 ? ', all repeats' : ''}`, arms, plainLine),
  ]
}

function judgeTables(run: Run): Table[] {
  const judges = judgeSummaries(run).map((one) => [
    one.judge,
    ...[one.verdicts, one.unreadable].map(count),
    ...[one.meanMark, one.agreement, one.withinOne].map(share),
  ])
  if (judges.length === 0) return []
  const pairs = pairings(run).map((one) => [armName(one), one.against, ...[one.wins, one.ties, one.losses].map(count)])
  return [
    { head: ['Judge', 'verdicts', 'unreadable', 'mean mark', 'agreement', 'within one'], rows: judges },
    { head: ['Judged', 'against', 'wins', 'ties', 'losses'], rows: pairs, textColumns: 2 },
  ]
}
