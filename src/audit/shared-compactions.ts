import type { Session } from '../sessions/session.js'
import { clusterFinder, compactionKeys, SharedHistory } from '../sessions/shared-history.js'
import { type AuditedSession, ownCompactions } from './audit-result.js'

/** A resumed or forked session repeats its source's compactions. Each counts once, in the first session that has it. */
export class SharedCompactions {
  copies = 0
  private readonly history = new SharedHistory()
  private readonly firstHolders = new Map<string, string>()
  private readonly events = new Set<string>()

  /** The audit of a session, less what earlier sessions have reported. Nothing where that leaves nothing. */
  ownPart(session: Session, audited: AuditedSession): AuditedSession | undefined {
    this.history.add({ ...session, probes: undefined })
    const keys = compactionKeys(session)
    const holderOf = keys.map((key) => this.firstHolders.get(key))
    const eventKeys = audited.events.map(({ compaction, kind, text }) => `${keys[compaction - 1]} ${kind} ${text}`)
    const events = audited.events.filter((_, index) => !this.events.has(eventKeys[index] ?? ''))
    for (const key of keys) if (!this.firstHolders.has(key)) this.firstHolders.set(key, session.id)
    for (const key of eventKeys) this.events.add(key)
    if (!holderOf.some(Boolean)) return audited

    this.copies += holderOf.filter(Boolean).length
    const isOwn = (compaction = 0): boolean => holderOf[compaction - 1] === undefined
    const details = audited.details.flatMap((detail) => {
      const fates = detail.fates.map((one) => ({ ...one, counted: one.counted && isOwn(one.compaction) }))
      const event = events.findIndex((one) => one === audited.events[detail.event ?? -1])
      return fates.some(({ counted }) => counted) ? { ...detail, fates, event: event < 0 ? undefined : event } : []
    })
    const compactions = audited.compactions.map((one) => ({ ...one, countedIn: holderOf[one.number - 1] }))
    const own = { ...audited, compactions, details, events }
    return ownCompactions(own).length + events.length > 0 ? own : undefined
  }

  /** Once all have been seen: the sessions, each marked with the first of those whose history it shares. */
  clustered(sessions: readonly AuditedSession[]): AuditedSession[] {
    const clusterOf = clusterFinder(this.history.groups())
    return sessions.map((one) => (clusterOf(one.id) === one.id ? one : { ...one, cluster: clusterOf(one.id) }))
  }
}
