import type { StrategyParameters } from '../../settings/strategy-settings.js'
import type { ProbeRow, Run } from '../../store/load-run.js'
import { groupBy, memoizeWeakly } from '../../support/collections.js'
import { METRICS } from '../metrics.js'
import { leadOf } from './measure.js'
import { type ArmSummary, rowsByArm, summarizeRun } from './summarize-run.js'

/** The measures of what is kept that a sweep is read by. */
export const SWEEP_METRICS = ['fidelity', 'lost', 'needed'] as const
export type SweepMetric = (typeof SWEEP_METRICS)[number]

/** One strategy at one window, with each of the values that the config lists. */
export interface Sweep {
  label: string
  window: number
  /** The names of those that were lists. */
  parameters: string[]
  points: SweepPoint[]
  /** For each metric that has probes. */
  rankings: Ranking[]
}

export interface SweepPoint extends ArmSummary {
  values: StrategyParameters
}

/** The value that did best on a metric, and whether each of the others can be told from it. */
export interface Ranking {
  metric: SweepMetric
  best: SweepPoint
  /** Worse by more than the noise. */
  behind: SweepPoint[]
  level: SweepPoint[]
}

export const sweepsOf = memoizeWeakly((run: Run): readonly Sweep[] => {
  const arms = rowsByArm(run)
  const members = summarizeRun(run).flatMap((summary, index) => {
    const sweep = run.manifest.settings.strategies.find(({ label }) => label === summary.strategy)?.sweep
    if (!sweep || summary.window === undefined) return []
    const shared = { label: sweep.label, window: summary.window, parameters: Object.keys(sweep.values) }
    return { shared, point: { ...summary, values: sweep.values }, rows: arms[index]?.rows ?? [] }
  })
  return [...groupBy(members, ({ shared }) => JSON.stringify(shared)).values()].flatMap((own) => {
    const [first, second] = own
    if (!first || !second) return []
    const rankings = SWEEP_METRICS.flatMap((metric) => rank(own, metric) ?? [])
    return { ...first.shared, points: own.map(({ point }) => point), rankings }
  })
})

function rank(members: readonly { point: SweepPoint; rows: ProbeRow[] }[], metric: SweepMetric): Ranking | undefined {
  const sign = metric === 'lost' ? -1 : 1
  const measured = members.flatMap(({ point, rows }) => {
    const mean = point[metric]?.mean
    return mean === undefined ? [] : { point, merit: sign * mean, rows: rows.filter(METRICS[metric].over) }
  })
  const [best] = measured.toSorted((a, b) => b.merit - a.merit)
  if (!best || measured.length < 2) return undefined
  // The best is picked after the fact, so the 5% is shared among all the pairs that could have been the ones compared.
  const oneSided = 1 - 0.05 / (measured.length * (measured.length - 1))
  const ranking: Ranking = { metric, best: best.point, behind: [], level: [] }
  for (const { point, rows } of measured.filter((one) => one !== best)) {
    const lead = sign > 0 ? leadOf(best.rows, rows, metric, oneSided) : leadOf(rows, best.rows, metric, oneSided)
    ranking[(lead?.low ?? 0) > 0 ? 'behind' : 'level'].push(point)
  }
  return ranking
}

/** The metrics that have a figure at some value. */
export function measuredIn({ points }: Sweep): SweepMetric[] {
  return SWEEP_METRICS.filter((metric) => points.some((point) => point[metric]))
}
