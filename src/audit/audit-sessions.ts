import { redactSecrets } from '../privacy/secrets.js'
import { loadSources } from '../run/plan/load-sessions.js'
import { DETAILS } from '../settings/audit-settings.js'
import { type CountTokens, loadTokenizer } from '../tokens/tokenizer.js'
import type { AuditOptions } from './audit-options.js'
import type { Audit, AuditedSession } from './audit-result.js'
import { auditSession } from './audit-session.js'

/** Reads one session at a time. One with no compaction is only counted. */
export async function auditSessions(options: AuditOptions): Promise<Audit> {
  const { details = DETAILS.default } = options
  const sessions: AuditedSession[] = []
  let sessionsRead = 0
  let countTokens: CountTokens | undefined
  for await (const { session, file } of loadSources(options)) {
    sessionsRead++
    if (!session.compactions?.length) continue
    countTokens ??= await loadTokenizer(options)
    // Before anything is cut from it, since a secret is known by what stands around it.
    const masked = redactSecrets(session)
    sessions.push({ ...(await auditSession(masked, { countTokens, details })), file })
  }
  return { sessionsRead, sessions, detailLimit: details }
}
