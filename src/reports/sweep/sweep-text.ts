import { measuredIn, type Sweep, type SweepMetric, sweepsOf } from '../../scoring/sweeps.js'
import type { Arm } from '../../store/arm.js'
import type { Run } from '../../store/load-run.js'
import { count, withInterval } from '../../text/figures.js'
import { plainLine } from '../../text/plain-text.js'
import type { Block, Table } from '../document/document.js'
import { shownTotals } from '../run/summary-columns.js'
import { sweepFindings, sweepTitle } from './sweep-findings.js'

/** For each sweep, what is kept and paid against the value, and what follows from that. */
export function sweepBlocks(run: Run): Block[] {
  return sweepsOf(run).flatMap((sweep) => [
    `Sweep of ${sweepTitle(sweep)}, with 95% intervals:`,
    sweepTable(sweep),
    { lines: sweepFindings(run, sweep) },
  ])
}

/** One sweep's table already has every one of these arms. */
export function isOneSweep(run: Run, arms: readonly Arm[]): boolean {
  return sweepsOf(run).some(({ window, points }) => window === arms[0]?.window && points.length === arms.length)
}

function sweepTable(sweep: Sweep): Table {
  const { parameters, points } = sweep
  const [metrics, totals] = [measuredIn(sweep), shownTotals(points)]
  const headOf = (metric: SweepMetric): string =>
    `${metric}\nn=${count(Math.max(...points.map((point) => point[metric]?.probes ?? 0)))}`
  return {
    head: [...parameters.map(plainLine), ...metrics.map(headOf), ...totals.map(({ terminal }) => terminal)],
    rows: points.map((point) => [
      ...Object.values(point.values).map(String),
      ...metrics.map((metric) => withInterval(point[metric])),
      ...totals.map(({ of, format }) => format(of(point))),
    ]),
    textColumns: parameters.length,
  }
}
