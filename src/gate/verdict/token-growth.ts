import { clusteredMean, intervalOf } from '../../stats/clustered-mean.js'
import { groupBy, sum } from '../../support/collections.js'
import { CONFIDENCE } from '../defaults.js'
import type { SessionScores } from '../scorecard.js'
import { clustersOf } from './clusters.js'
import type { TokenGrowth } from './comparison.js'

type Totals = readonly Pick<SessionScores, 'session' | 'cluster' | 'tokens'>[]

/** The ratio of the totals, less 1. Its error is that of a ratio estimator with the session as its unit. */
export function tokenGrowth(earlier: Totals, later: Totals): TokenGrowth | undefined {
  const earlierTokens = new Map(earlier.map(({ session, tokens }) => [session, tokens]))
  const pairs = later.flatMap(({ session, tokens: is }) => {
    const was = earlierTokens.get(session)
    return was === undefined || is === undefined ? [] : { session, was, is }
  })
  const [before, after] = [sum(pairs.map(({ was }) => was)), sum(pairs.map(({ is }) => is))]
  if (before === 0) return undefined

  const ratio = after / before
  const clusterOf = clustersOf(earlier, later)
  const linearised = [...groupBy(pairs, ({ session }) => clusterOf(session)).values()].map((own) =>
    own.map(({ was, is }) => ratio - 1 + ((is - ratio * was) * pairs.length) / before),
  )
  return { before, after, growth: ratio - 1, ...intervalOf(clusteredMean(linearised), CONFIDENCE) }
}
