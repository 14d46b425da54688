import { clusteredMean, intervalOf, type Measure } from './clustered-mean.js'

/** The probability with which each bound holds alone, in a two-sided 95% interval. */
const TWO_SIDED = 0.975

/** The mean of probes' values from 0 to 1. */
export function pooledShare(valuesBySession: readonly (readonly number[])[]): Measure | undefined {
  return boundedMean(valuesBySession, 0, TWO_SIDED)
}

/** The mean of `after` less `before`, over probes that have both. Each bound holds alone with probability `oneSided`. */
export function pairedDifference(
  pairsBySession: readonly (readonly { before: number; after: number }[])[],
  oneSided = TWO_SIDED,
): Measure | undefined {
  const differences = pairsBySession.map((pairs) => pairs.map(({ before, after }) => after - before))
  return boundedMean(differences, -1, oneSided)
}

function boundedMean(
  valuesBySession: readonly (readonly number[])[],
  least: number,
  oneSided: number,
): Measure | undefined {
  const estimate = clusteredMean(valuesBySession)
  const interval = intervalOf(estimate, oneSided)
  if (!estimate || !interval) return estimate
  // Sessions that all agree show no spread, but a few probes can agree by chance.
  const widen = (estimate.standardError ?? 0) < 1e-12
  const unseen = widen ? unseenRate(estimate.probes, oneSided) : 0
  // At worst, each exception lies at the far end of the scale.
  const low = interval.low - unseen * (estimate.mean - least)
  const high = interval.high + unseen * (1 - estimate.mean)
  return { ...estimate, low: Math.max(least, low), high: Math.min(1, high) }
}

/** The highest rate of exceptions under which so many results could still all have come out the same. */
export function unseenRate(results: number, oneSided: number): number {
  return 1 - (1 - oneSided) ** (1 / results)
}
