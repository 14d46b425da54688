import { clusteredMean, intervalOf, type Measure } from './clustered-mean.js'

export interface IntervalRule {
  /** The probability with which each bound holds alone. The default makes a two-sided 95% interval. */
  oneSided?: number
  /**
   * Sessions that all agree show no spread, but a few probes can agree by chance. `widen` gives the exact bound for
   * that, and `no-width` takes the agreement at its word.
   */
  whenAllEqual: 'widen' | 'no-width'
}

/** The mean of probes' values from 0 to 1. */
export function pooledShare(valuesBySession: readonly (readonly number[])[]): Measure | undefined {
  return boundedMean(valuesBySession, 0, { whenAllEqual: 'widen' })
}

/** The mean of `after` less `before`, over probes that have both. */
export function pairedDifference(
  pairsBySession: readonly (readonly { before: number; after: number }[])[],
  rule: IntervalRule,
): Measure | undefined {
  const differences = pairsBySession.map((pairs) => pairs.map(({ before, after }) => after - before))
  return boundedMean(differences, -1, rule)
}

function boundedMean(
  valuesBySession: readonly (readonly number[])[],
  least: number,
  { oneSided = 0.975, whenAllEqual }: IntervalRule,
): Measure | undefined {
  const estimate = clusteredMean(valuesBySession)
  const interval = intervalOf(estimate, oneSided)
  if (!estimate || !interval) return estimate
  const widen = whenAllEqual === 'widen' && (estimate.standardError ?? 0) < 1e-12
  const unseen = widen ? (1 - least) * unseenRate(estimate.probes, oneSided) : 0
  return { ...estimate, low: Math.max(least, interval.low - unseen), high: Math.min(1, interval.high + unseen) }
}

/** The highest rate of exceptions under which so many results could still all have come out the same. */
export function unseenRate(results: number, oneSided: number): number {
  return 1 - (1 - oneSided) ** (1 / results)
}
