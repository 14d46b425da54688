import { DIMENSIONS, fidelityByGroup } from '../scoring/breakdown.js'
import { METRICS, type MetricName, type Shares } from '../scoring/metrics.js'
import { pairings } from '../scoring/pairings.js'
import { type Standings, standingsOf } from '../scoring/standings.js'
import { judgeSummaries, rowsByArm } from '../scoring/summarize-run.js'
import type { Run } from '../store/load-run.js'
import { armName, count, share } from '../text/figures.js'
import { plainLine } from '../text/plain-text.js'
import { basisName, notesOf, sizeOf, tooRecentNote, verdictOf } from './bench-verdict.js'
import { lostInRecording } from './real-compactions.js'
import type { Document, Table } from './render/document.js'
import { toText } from './render/text.js'
import { breakdownTable, causesTable, figuresTable, metricColumns, totalColumns, usageTable } from './run-tables.js'
import { isOneSweep, sweepBlocks } from './sweeps.js'

const MOST_GROUPS = 14

/** A run for the terminal, in about a screen: at each window the verdict and every strategy, then what was not measured. */
export function runText(run: Run, verbose = false): string {
  const { repeats } = run.manifest.settings
  const size = [...sizeOf(run), ...(repeats > 1 ? [`${repeats} repeats`] : [])].join(', ')
  return toText([
    ...standingsOf(run).flatMap((standings): Document => {
      const { headline, cost, choice, details } = verdictOf(run, standings)
      return [
        { lines: [headline, ...cost, ...choice, ...(verbose ? details : [])] },
        (verbose || !isOneSweep(run, standings.entrants)) && summaryTable(standings, verbose),
        standings.window === undefined && lostInRecording(run),
      ]
    }),
    ...sweepBlocks(run),
    ...(verbose ? [...breakdowns(run), ...judgeTables(run)] : []),
    usageTable(run),
    { notes: [`${size}. Fidelity is ${basisName(run)}, and brackets hold 95% intervals.`, ...notesOf(run)] },
  ])
}

function summaryTable(standings: Standings, verbose: boolean): Table {
  const { window, entrants: arms, metric: leading } = standings
  const title = window === undefined ? 'After real compactions,\nat the same size' : `Window ${count(window)}`
  const isShown = (metric: MetricName): boolean => {
    // Where most answers do not stand in their evidence, as in LoCoMo, the evidence is the figure to read.
    if (metric === 'evidenceKept') return arms.some((arm) => probes(arm, metric) > 1.5 * probes(arm, 'fidelity'))
    if (metric === 'lost') return leading !== 'fidelity'
    if (metric === 'unprompted') return leading === 'fidelity'
    return METRICS[metric].brief ?? false
  }
  const metrics = metricColumns(arms, 'terminal')
    .filter(({ metric }) => verbose || (metric && isShown(metric)))
    .sort((a, b) => Number(b.metric === leading) - Number(a.metric === leading))
  const table = figuresTable(title, arms, plainLine, [...metrics, ...totalColumns(arms, 'terminal')])
  return { ...table, footnote: [tooRecentNote(standings), table.footnote].filter(Boolean).join(' ') }
}

function probes(arm: Shares, metric: MetricName): number {
  return arm[metric]?.probes ?? 0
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
