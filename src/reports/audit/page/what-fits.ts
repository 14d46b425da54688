import type { AuditedSession } from '../../../audit/audit-result.js'
import { lossesOf } from '../../../audit/worst-losses.js'
import type { Fate } from '../../../details/fate/fate.js'
import { sum } from '../../../support/collections.js'
import { plural } from '../../../text/figures.js'
import { standingOf } from './standing.js'

/** With `MARKUP` set generously, this keeps the page under 10 MB. */
const MOST_BYTES = 8_500_000
const MARKUP = { compaction: 1000, card: 800, fate: 120, mark: 150 }

export interface Fitting {
  /** Those that lost most come first. */
  sessions: AuditedSession[]
  /** The fates whose details get a card. */
  listed: Fate[]
  /** A sentence on what had no room, or nothing. */
  leftOut: string
}

/** A large audit gives up its kept details first, then the unclear ones, then the sessions that lost least. */
export function whatFits(all: readonly AuditedSession[], needed: ReadonlySet<AuditedSession>): Fitting {
  const ordered = all.toSorted((a, b) => lossesOf(b).length - lossesOf(a).length)
  const fits = (listed: Fate[]): boolean => sum(all.map((session) => bytesOf(session, listed))) <= MOST_BYTES
  if (fits(['lost', 'unclear', 'kept'])) return { sessions: ordered, listed: ['lost', 'unclear', 'kept'], leftOut: '' }
  if (fits(['lost', 'unclear']))
    return { sessions: ordered, listed: ['lost', 'unclear'], leftOut: 'Kept details are only in findings.csv.' }

  let room = MOST_BYTES - sum([...needed].map((session) => bytesOf(session, ['lost'])))
  const sessions = ordered.filter((session) => {
    if (!needed.has(session)) room -= bytesOf(session, ['lost'])
    return needed.has(session) || room >= 0
  })
  const others = sessions.length < all.length ? `, and ${plural(all.length - sessions.length, 'more session')},` : ''
  return { sessions, listed: ['lost'], leftOut: `Kept and unclear details${others} are only in findings.csv.` }
}

function bytesOf({ compactions, details, events }: AuditedSession, listed: readonly Fate[]): number {
  const cards = details.filter((detail) => listed.includes(standingOf(detail)))
  return sum([
    MARKUP.mark * details.length,
    ...compactions.map(({ summary = '' }) => MARKUP.compaction + Buffer.byteLength(summary)),
    ...cards.map(({ text, fates }) => MARKUP.card + Buffer.byteLength(text) + MARKUP.fate * fates.length),
    ...events.map(({ text }) => MARKUP.card + Buffer.byteLength(text)),
  ])
}
