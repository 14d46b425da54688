import type { Audit, AuditedCompaction, AuditedSession, Place } from '../../audit/audit-result.js'
import { ownCompactions } from '../../audit/audit-result.js'
import type { Fate } from '../../details/fate/fate.js'
import { sum } from '../../support/collections.js'
import { type Columns, fields, toCsv } from '../render/csv.js'

/** A detail at one compaction, or an event. */
interface Finding {
  session: string
  compaction: number
  kind: string
  text: string
  place?: Place
  fate?: Fate
  compactionsSince?: number
  droppedBy?: number
  gravity?: number
  support?: number
  passage?: string
  judged?: boolean
  reason?: string
  earlier?: Place
}

const FINDINGS: Columns<Finding> = {
  ...fields<Finding>('session', 'compaction', 'kind', 'fate', 'compactionsSince'),
  evidence: ({ place }) => place?.id,
  text: ({ text }) => text,
  turn: ({ place }) => place?.turn,
  at: ({ place }) => place?.at,
  ...fields<Finding>('droppedBy', 'gravity', 'support', 'passage', 'judged', 'reason'),
  repeats: ({ earlier }) => earlier?.id,
}

const COMPACTIONS: Columns<AuditedCompaction & { session: AuditedSession }> = {
  session: ({ session }) => session.id,
  compaction: ({ number }) => number,
  ...fields<AuditedCompaction>('tokensBefore', 'tokensAfter'),
  details: ({ fates }) => fates && sum(Object.values(fates)),
  lost: ({ fates }) => fates?.lost,
  reread_tokens: ({ rereadAfter }) => rereadAfter.tokens,
  reread_tokens_before: ({ rereadBefore }) => rereadBefore.tokens,
  unclear: ({ fates }) => fates?.unclear,
  reread_turns: ({ rereadAfter }) => rereadAfter.turns,
  reread_turns_before: ({ rereadBefore }) => rereadBefore.turns,
  unseen_tokens: ({ unseenTokens }) => unseenTokens,
  turn: ({ after }) => after.turn,
  at: ({ after }) => after.at,
  file: ({ session }) => session.file,
}

export function findingsCsv({ sessions }: Audit): string {
  return toCsv(sessions.flatMap(findingsOf), FINDINGS)
}

export function compactionsCsv({ sessions }: Audit): string {
  const compactions = sessions.flatMap((session) => ownCompactions(session).map((one) => ({ ...one, session })))
  return toCsv(compactions, COMPACTIONS)
}

function findingsOf({ id: session, details, events }: AuditedSession): Finding[] {
  const ofDetails = details.flatMap(({ kind, text, said, fates, gravity, lostIn = 0 }) =>
    fates
      .filter(({ counted }) => counted)
      .map((one) => ({
        ...one,
        session,
        kind,
        text,
        place: said,
        gravity: one.fate === 'lost' ? gravity : undefined,
        droppedBy: one.fate === 'lost' ? Math.min(lostIn, one.compaction) : undefined,
      })),
  )
  return [...events.map((event) => ({ ...event, session })), ...ofDetails].sort((a, b) => a.compaction - b.compaction)
}
