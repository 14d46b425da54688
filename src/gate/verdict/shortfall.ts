import { clusteredMean, tQuantile } from '../../stats/clustered-mean.js'
import { mean, sum } from '../../support/collections.js'
import type { ProbeScore } from '../scorecard.js'
import type { Change, Shortfall } from './comparison.js'
import { bySession, type Pair } from './pair-probes.js'

const MOST_REPEATS = 100
const MOST_SESSIONS = 10_000

/** How much more data would bring one of the bounds inside its limit, if the difference stayed where it is. */
export function shortfall(
  pairs: readonly Pair[],
  change: Change,
  margin: number,
  deterministic: boolean,
  confidence: number,
): Shortfall {
  const { mean: difference, sessions, standardError, degreesOfFreedom } = change
  if (standardError === undefined || degreesOfFreedom === undefined) return { sessions: 1 }
  const room = Math.max(difference + margin, -difference)

  let total = sessions + 1
  const reachWith = (all: number): number =>
    tQuantile(confidence, (degreesOfFreedom * (all - 1)) / (sessions - 1)) * standardError * Math.sqrt(sessions / all)
  while (total <= MOST_SESSIONS && reachWith(total) > room) total = Math.ceil(total * 1.05)
  const moreSessions = total <= MOST_SESSIONS ? total - sessions : undefined
  if (deterministic) return { sessions: moreSessions }

  // Repeats average out the noise between runs, but not how much the sessions really differ.
  const variance = standardError ** 2
  const noise = Math.min(variance, runNoise(pairs) ?? variance)
  const allowedNoise = (room / tQuantile(confidence, degreesOfFreedom)) ** 2 - (variance - noise)
  const repeats = pairs[0]?.is.values.length ?? 1
  const needed = Math.ceil((repeats * noise) / allowedNoise)
  const helps = allowedNoise > 0 && needed <= MOST_REPEATS
  return { repeats: helps ? Math.max(1, needed - repeats) : undefined, sessions: moreSessions }
}

/** The part of the difference's variance that comes from repeats. One repeat cannot tell. */
function runNoise(pairs: readonly Pair[]): number | undefined {
  const parts = bySession(pairs).flatMap((own) =>
    [own.map(({ was }) => was), own.map(({ is }) => is)].map((scores) => {
      const variance = varianceOfMean(scores)
      return variance && variance * (own.length / pairs.length) ** 2
    }),
  )
  const known = parts.filter((part) => part !== undefined)
  return known.length === parts.length ? sum(known) : undefined
}

function varianceOfMean(scores: readonly ProbeScore[]): number | undefined {
  const repeats = (scores[0]?.values ?? []).flatMap(
    (_, repeat) => mean(scores.map(({ values }) => values[repeat])) ?? [],
  )
  const error = clusteredMean(repeats.map((value) => [value]))?.standardError
  return error && error ** 2
}
