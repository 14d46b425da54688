import type { StrategyParameters } from '../settings/strategy-settings.js'
import type { Run } from '../store/load-run.js'
import { groupBy, memoizeWeakly } from '../support/collections.js'
import { type ArmRows, pooled } from './measure.js'
import { contest, type NoWinner } from './pairings.js'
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
  /** As far behind, on a lead that names no winner. */
  withheld: { point: SweepPoint; why: NoWinner }[]
}

export const sweepsOf = memoizeWeakly((run: Run): readonly Sweep[] => {
  const arms = rowsByArm(run)
  const members = summarizeRun(run).flatMap((summary, index) => {
    const sweep = run.manifest.settings.strategies.find(({ label }) => label === summary.strategy)?.sweep
    const arm = arms[index]
    if (!sweep || !arm || summary.window === undefined) return []
    const shared = { label: sweep.label, window: summary.window, parameters: Object.keys(sweep.values) }
    return { shared, point: { ...summary, values: sweep.values }, arm }
  })
  return [...groupBy(members, ({ shared }) => JSON.stringify(shared)).values()].flatMap((own) => {
    const [first, second] = own
    if (!first || !second) return []
    const rankings = SWEEP_METRICS.flatMap((metric) => rank(run, own, metric) ?? [])
    return { ...first.shared, points: own.map(({ point }) => point), rankings }
  })
})

function rank(
  run: Run,
  members: readonly { point: SweepPoint; arm: ArmRows }[],
  metric: SweepMetric,
): Ranking | undefined {
  const sign = metric === 'lost' ? -1 : 1
  const measured = members.flatMap(({ point, arm }) => {
    const mean = point[metric]?.mean
    return mean === undefined ? [] : { ...pooled(arm, metric), point, merit: sign * mean }
  })
  const [best, ...others] = measured.toSorted((a, b) => b.merit - a.merit)
  if (!best || others.length === 0) return undefined
  // The best is picked after the fact, so the 5% is shared among all the pairs that could have been the ones compared.
  const oneSided = 1 - 0.05 / (measured.length * others.length)
  const ranking: Ranking = { metric, best: best.point, behind: [], level: [], withheld: [] }
  for (const other of measured.filter((one) => one !== best)) {
    const { winner, withheld } = contest(run, best, other, metric, oneSided) ?? {}
    if (withheld) ranking.withheld.push({ point: other.point, why: withheld })
    else ranking[winner === best.strategy ? 'behind' : 'level'].push(other.point)
  }
  return ranking
}

/** The metrics that have a figure at some value. */
export function measuredIn({ points }: Sweep): SweepMetric[] {
  return SWEEP_METRICS.filter((metric) => points.some((point) => point[metric]))
}
