import { memoize, sum } from '../support/collections.js'
import { requirePackage } from '../support/this-package.js'

/** A mean pooled over probes. With one session there is no telling how sessions vary, so there is no error. */
export interface ClusteredMean {
  mean: number
  probes: number
  sessions: number
  standardError?: number
  degreesOfFreedom?: number
}

export interface Interval {
  low: number
  high: number
}

/** A mean with its interval, where there are sessions enough for one. */
export type Measure = ClusteredMean & Partial<Interval>

/**
 * Probes of one session share its summaries, so their errors are not independent. This is the bias-reduced (CR2)
 * clustered error with Bell and McCaffrey's degrees of freedom, which hold up for few sessions of unequal size.
 * With equal sizes it is the t-test on the sessions' means.
 */
export function clusteredMean(valuesBySession: Iterable<readonly number[]>): ClusteredMean | undefined {
  const clusters = [...valuesBySession].filter((values) => values.length > 0)
  const probes = sum(clusters.map((values) => values.length))
  if (probes === 0) return undefined
  const mean = sum(clusters.map(sum)) / probes
  if (clusters.length < 2) return { mean, probes, sessions: 1 }

  const variance = sum(
    clusters.map((values) => ((sum(values) - mean * values.length) / probes) ** 2 / (1 - values.length / probes)),
  )
  const shares = clusters.map((values) => values.length / probes)
  const cross = shares.map((share) => share ** 2 / (1 - share))
  const degreesOfFreedom = 1 / (sum(shares.map(square)) + square(sum(cross)) - sum(cross.map(square)))
  return { mean, probes, sessions: clusters.length, standardError: Math.sqrt(variance), degreesOfFreedom }
}

/** Each bound alone holds with probability `oneSided`; the default makes a two-sided 95% interval. */
export function intervalOf(estimate: ClusteredMean | undefined, oneSided = 0.975): Interval | undefined {
  if (estimate?.standardError === undefined || estimate.degreesOfFreedom === undefined) return undefined
  const reach = tQuantile(oneSided, estimate.degreesOfFreedom) * estimate.standardError
  return { low: estimate.mean - reach, high: estimate.mean + reach }
}

interface JStat {
  studentt: { inv(probability: number, degreesOfFreedom: number): number }
}

/** It is found by iteration, and a gate asks for the same few again and again. */
const quantilesAt = memoize((probability: number) => {
  const { studentt }: JStat = requirePackage('jstat')
  return memoize((degreesOfFreedom: number) => studentt.inv(probability, degreesOfFreedom))
})

export function tQuantile(probability: number, degreesOfFreedom: number): number {
  return quantilesAt(probability)(degreesOfFreedom)
}

function square(value: number): number {
  return value * value
}
