import type { SessionScores } from '../scorecard.js'

type Sessions = readonly Pick<SessionScores, 'session' | 'cluster'>[]

/** The session that stands for each in an interval. A side that an older release stored knows of no shared history. */
export function clustersOf(earlier: Sessions, later: Sessions): (session: string) => string {
  const side = later.some(({ cluster }) => cluster) ? later : earlier
  const clusters = new Map(side.map(({ session, cluster }) => [session, cluster]))
  return (session) => clusters.get(session) ?? session
}
