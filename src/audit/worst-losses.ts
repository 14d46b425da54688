import type { DetailKind } from '../details/detail.js'
import { groupBy } from '../support/collections.js'
import type { AuditEvent, AuditedDetail, AuditedSession, DetailFate } from './audit-result.js'

/** A detail that was lost, once, at the compaction that dropped it. */
export interface Loss {
  session: AuditedSession
  detail: AuditedDetail
  fate: DetailFate
}

export interface SessionEvent {
  session: AuditedSession
  event: AuditEvent
}

/** An agent goes wrong without these. The others it can mostly find again. */
const URGENT_KINDS: readonly DetailKind[] = ['instruction', 'open-task']
const URGENT_FACTOR = 1.5
/** A later summary that has the detail again casts doubt on the loss, and ends it. */
const REGAINED_FACTOR = 0.3
/** Each further loss of a session counts for this much of the one before, so that one session does not fill the list. */
const SAME_SESSION_FACTOR = 0.85

/** The losses that are gravest and surest. Among them, instructions and open tasks come first. */
export function worstLosses(sessions: readonly AuditedSession[], limit: number): Loss[] {
  const losses = sessions.flatMap(lossesOf).sort((a, b) => gravityOf(b) - gravityOf(a))
  return [...groupBy(losses, ({ session }) => session).values()]
    .flatMap((own) => own.map((loss, rank) => ({ loss, score: gravityOf(loss) * SAME_SESSION_FACTOR ** rank })))
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ loss }) => loss)
    .sort((a, b) => Number(isUrgent(b)) - Number(isUrgent(a)))
}

/** What the user or the agent had to do again comes before what a summary got wrong, which may have done no harm. */
export function worstEvents(sessions: readonly AuditedSession[], limit: number): SessionEvent[] {
  return sessions
    .flatMap((session) => session.events.map((event) => ({ session, event })))
    .sort((a, b) => Number(a.event.kind === 'invented') - Number(b.event.kind === 'invented'))
    .slice(0, limit)
}

export function lossesOf(session: AuditedSession): Loss[] {
  return session.details.flatMap((detail) => {
    const fate = detail.fates.find(({ compaction }) => compaction === detail.lostIn)
    const isCopy = fate && session.compactions[fate.compaction - 1]?.countedIn !== undefined
    return fate && !isCopy ? { session, detail, fate } : []
  })
}

function isUrgent({ detail }: Loss): boolean {
  return URGENT_KINDS.includes(detail.kind)
}

function gravityOf(loss: Loss): number {
  const { detail, fate } = loss
  const isRegained = detail.fates.some((later) => later.compaction > fate.compaction && later.fate === 'kept')
  return detail.weight * (1 - fate.support) * (isUrgent(loss) ? URGENT_FACTOR : 1) * (isRegained ? REGAINED_FACTOR : 1)
}
