import type { AuditedDetail, AuditedSession } from '../../../audit/audit-result.js'
import { sha256 } from '../../../support/hash.js'

// These depend on the session's id and the detail's words, so a link still holds when more transcripts are audited.

export function sessionAnchor({ id }: AuditedSession): string {
  return `session-${sha256(id).slice(0, 8)}`
}

export function summaryAnchor(session: AuditedSession, compaction: number): string {
  return `${sessionAnchor(session)}-summary-${compaction}`
}

export function detailAnchor({ id }: AuditedSession, { said, point }: AuditedDetail): string {
  return `detail-${sha256(JSON.stringify([id, said.id, point])).slice(0, 10)}`
}

export function eventAnchor(session: AuditedSession, index: number): string {
  return `${sessionAnchor(session)}-event-${index + 1}`
}
