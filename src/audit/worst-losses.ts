import { groupBy, memoize } from '../support/collections.js'
import { contentWords } from '../text/words.js'
import type { AuditEvent, AuditedDetail, AuditedSession, DetailFate } from './audit-result.js'
import { isUrgent } from './gravity.js'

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

/** Below this a loss is minor. A list that is filled up with those hides the ones that matter. */
const LEAST_GRAVITY = 0.2
const FEWEST_LISTED = 3
/** A loss counts for this much of the one before it of the same kind and session, so that the list has variety. */
const SAME_KIND_SHARE = 0.85
/** Two losses are the same where this share of the shorter one's words stands in the other. */
const SAME_WORDS = 0.6

/** The losses that are gravest and surest, with instructions and open tasks first. Where all fit, it has them all. */
export function worstLosses(sessions: readonly AuditedSession[], limit: number): Loss[] {
  const all = withoutCopies(sessions.flatMap(lossesOf)).sort((a, b) => gravityOf(b) - gravityOf(a))
  const grave = all.filter((loss, rank) => rank < FEWEST_LISTED || !isMinor(loss))
  const listed = all.length <= limit ? all : varied(grave)
  const isFirst = (loss: Loss): number => Number(isUrgent(loss.detail) && !isMinor(loss))
  return listed.toSorted((a, b) => isFirst(b) - isFirst(a)).slice(0, limit)
}

/** A copy that was edited, or redacted, has compactions of its own, and loses the same words again. */
function withoutCopies(losses: readonly Loss[]): Loss[] {
  const alike = groupBy(losses, ({ session, detail }) => `${session.cluster ?? session.id}\0${detail.text}`)
  return [...alike.values()].flatMap((same) => same.filter(({ session }) => session === same[0]?.session))
}

function isMinor(loss: Loss): boolean {
  return gravityOf(loss) < LEAST_GRAVITY
}

function varied(losses: readonly Loss[]): Loss[] {
  const scored = [...groupBy(losses, ({ session }) => session).values()].flatMap((own) =>
    [...groupBy(withoutRepeats(own), ({ detail }) => detail.kind).values()].flatMap((alike) =>
      alike.map((loss, rank) => ({ loss, score: gravityOf(loss) * SAME_KIND_SHARE ** rank })),
    ),
  )
  return scored.sort((a, b) => b.score - a.score).map(({ loss }) => loss)
}

/** One message may give several instructions, and each is a loss of its own. */
function withoutRepeats(losses: readonly Loss[]): Loss[] {
  const wordsOf = memoize(({ detail }: Loss) => new Set(contentWords(detail.point)))
  const repeats = (loss: Loss, graver: Loss): boolean => {
    const [own, others] = [wordsOf(loss), wordsOf(graver)]
    const shared = [...own].filter((word) => others.has(word)).length
    return loss.detail.said.id === graver.detail.said.id || shared >= SAME_WORDS * Math.min(own.size, others.size)
  }
  return losses.filter(
    (loss, rank) => isUrgent(loss.detail) || !losses.slice(0, rank).some((graver) => repeats(loss, graver)),
  )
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

/** An event shows that the loss did harm. */
function gravityOf({ detail }: Loss): number {
  return detail.event === undefined ? (detail.gravity ?? 0) : 1
}
