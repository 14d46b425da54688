import { pairedDifference } from '../../stats/shares.js'
import { groupBy, mean, sum } from '../../support/collections.js'
import { CONFIDENCE } from '../options.js'
import type { ArmScores, ProbeScore, SessionScores } from '../scorecard.js'
import type { Change, Comparison, JudgedGroup } from './comparison.js'

type Sessions = readonly Pick<SessionScores, 'session' | 'cluster'>[]

/** The session that stands for each in an interval. A side that an older release stored knows of no shared history. */
export function clustersOf(earlier: Sessions, later: Sessions): (session: string) => string {
  const side = later.some(({ cluster }) => cluster) ? later : earlier
  const clusters = new Map(side.map(({ session, cluster }) => [session, cluster]))
  return (session) => clusters.get(session) ?? session
}

/** One probe on the two sides. */
export interface Match {
  session: string
  /** Stands for the session in an interval, where sessions share history. */
  cluster?: string
  /** Among its session's probes. Of the statements mined at a compaction, the weightiest come first. */
  place: number
  was: ProbeScore
  is: ProbeScore
  /** Which sides had a summary of its session cut at its limit. */
  cut: { before?: boolean; after?: boolean }
}

/** A probe that is scored on both sides. `before` and `after` are the means of its repeats. */
export interface Pair extends Match {
  before: number
  after: number
}

/** The probes that both sides have, each with the `values` that it is judged by. */
export function matchProbes(earlier: ArmScores, later: ArmScores, basis: Comparison['basis']): Match[] {
  const earlierSessions = new Map(earlier.sessions.map((one) => [one.session, one]))
  const clusterOf = clustersOf(earlier.sessions, later.sessions)
  return later.sessions.flatMap(({ session, probes, cut: after }) => {
    const cut = { before: earlierSessions.get(session)?.cut, after }
    const byId = new Map(earlierSessions.get(session)?.probes.map((score) => [score.probe, score]))
    return probes.flatMap((is, place) => {
      const was = byId.get(is.probe)
      return was ? { session, cluster: clusterOf(session), place, cut, ...measuredAlike(was, is, basis) } : []
    })
  })
}

function measuredAlike(was: ProbeScore, is: ProbeScore, basis: Comparison['basis']): Pick<Match, 'was' | 'is'> {
  const goesByFate = isByFate(is.group, basis) || was.unread || is.unread
  return goesByFate && was.said && is.said
    ? { was: { ...was, values: was.said }, is: { ...is, values: is.said } }
    : { was, is }
}

export function isByFate(group: JudgedGroup, basis: Comparison['basis']): boolean {
  return group === 'statement' || basis === 'fate' || (basis === 'score' && group === 'needed')
}

export function scoredPairs(matches: readonly Match[]): Pair[] {
  return matches.flatMap((match) => {
    const [before, after] = [mean(match.was.values), mean(match.is.values)]
    return before === undefined || after === undefined ? [] : { ...match, before, after }
  })
}

export function countUnpaired(matches: readonly Match[]): number {
  return matches.filter(({ was, is }) => (mean(was.values) === undefined) !== (mean(is.values) === undefined)).length
}

export function bySession(pairs: readonly Pair[]): Pair[][] {
  return [...groupBy(pairs, ({ session, cluster }) => cluster ?? session).values()]
}

export function changeOf(pairs: readonly Pair[], oneSided = CONFIDENCE): Change | undefined {
  const difference = pairedDifference(bySession(pairs), oneSided)
  const meanOn = (side: 'before' | 'after'): number => sum(pairs.map((pair) => pair[side])) / pairs.length
  return difference && { before: meanOn('before'), after: meanOn('after'), ...difference }
}
