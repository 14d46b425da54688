import type { AuditedSession } from '../../../audit/audit-result.js'
import { lossesOf } from '../../../audit/worst-losses.js'
import type { Fate } from '../../../details/fate/fate.js'
import { unique } from '../../../support/collections.js'
import { plural } from '../../../text/figures.js'

/** More than this would not fit even with only their losses, so they are not drawn to find out. */
const MOST_SESSIONS = 300
const SHORT_SUMMARY = 1000

/** How much of an audit its page shows. */
export interface Extent {
  /** Those with the worst losses come first, and then those with the most. */
  sessions: AuditedSession[]
  /** The fates whose details get a card. */
  listed: Fate[]
  longestSummary?: number
  /** A sentence on what had no room. */
  leftOut?: string
}

/** From the whole to the least. Kept details go first, then unclear ones, then sessions, and at last the summaries' ends. */
export function* extents(all: readonly AuditedSession[], worst: readonly AuditedSession[]): Generator<Extent> {
  const ordered = unique([...worst, ...all.toSorted((a, b) => lossesOf(b).length - lossesOf(a).length)])
  if (ordered.length <= MOST_SESSIONS) {
    yield { sessions: ordered, listed: ['lost', 'unclear', 'kept'] }
    yield { sessions: ordered, listed: ['lost', 'unclear'], leftOut: 'Kept details are only in findings.csv.' }
  }
  const lossesIn = (count: number): Extent => {
    const others = count < all.length ? `, and ${plural(all.length - count, 'more session')},` : ''
    const leftOut = `Kept and unclear details${others} are only in findings.csv.`
    return { sessions: ordered.slice(0, count), listed: ['lost'], leftOut }
  }
  // The worst losses link to their sessions.
  const fewest = Math.max(1, unique(worst).length)
  for (let count = Math.min(ordered.length, MOST_SESSIONS); count > fewest; count = Math.floor(count * 0.7))
    yield lossesIn(count)
  const least = lossesIn(fewest)
  yield least
  yield { ...least, longestSummary: SHORT_SUMMARY, leftOut: `${least.leftOut} Summaries are cut short.` }
}
