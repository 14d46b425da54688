import { clusteredMean, intervalOf } from '../scoring/clustered-mean.js'
import { groupBy, mean, sum } from '../support/collections.js'
import type { Change } from './comparison.js'
import { CONFIDENCE } from './defaults.js'
import type { ArmScores, ProbeScore } from './scorecard.js'

/** A probe that is scored on both sides. `before` and `after` are the means of its repeats. */
export interface Pair {
  session: string
  was: ProbeScore
  is: ProbeScore
  before: number
  after: number
}

/** `unpaired` counts the probes that only one side has a score for. */
export function pairProbes(earlier: ArmScores, later: ArmScores): { pairs: Pair[]; unpaired: number } {
  const earlierProbes = new Map(earlier.sessions.map(({ session, probes }) => [session, probes]))
  const pairs: Pair[] = []
  let unpaired = 0
  for (const { session, probes } of later.sessions) {
    const byId = new Map(earlierProbes.get(session)?.map((score) => [score.probe, score]))
    for (const is of probes) {
      const was = byId.get(is.probe)
      const [before, after] = [was && mean(was.values), mean(is.values)]
      if (was && before !== undefined && after !== undefined) pairs.push({ session, was, is, before, after })
      else if (before !== after) unpaired++
    }
  }
  return { pairs, unpaired }
}

export function bySession(pairs: readonly Pair[]): Pair[][] {
  return [...groupBy(pairs, ({ session }) => session).values()]
}

export function changeOf(pairs: readonly Pair[]): Change | undefined {
  const estimate = clusteredMean(bySession(pairs).map((own) => own.map(({ before, after }) => after - before)))
  if (!estimate) return undefined
  const bounds = intervalOf(estimate, CONFIDENCE)
  return {
    before: sum(pairs.map(({ before }) => before)) / pairs.length,
    after: sum(pairs.map(({ after }) => after)) / pairs.length,
    ...estimate,
    ...(bounds && { low: Math.max(-1, bounds.low), high: Math.min(1, bounds.high) }),
  }
}
