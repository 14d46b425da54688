import { KnownSecrets } from '../privacy/known-secrets.js'
import { redactSession, scanSession } from '../privacy/redact.js'
import { loadSources } from '../run/load-sessions.js'
import { type Damage, type Skipped, withDamage } from '../sessions/read/damage.js'
import { DETAILS } from '../settings/command-settings.js'
import { memoize } from '../support/collections.js'
import { loadTokenizer } from '../text/tokenizer.js'
import type { AuditOptions } from './audit-options.js'
import type { Audit, AuditedSession } from './audit-result.js'
import { auditSession } from './audit-session.js'
import { SharedCompactions } from './shared-compactions.js'

/** Reads one session at a time. One with no compaction is only counted. */
export async function auditSessions(options: AuditOptions): Promise<Audit> {
  const { details = DETAILS.default } = options
  const tokenizer = memoize(loadTokenizer)
  const judges = options.judges?.length
    ? (await import('./audit-judges.js')).openJudges(options, await tokenizer(options))
    : undefined
  const sessions: AuditedSession[] = []
  const secrets = new KnownSecrets()
  let sessionsRead = 0
  let skipped: Skipped | undefined
  const onDamage = (damage: Damage): void => {
    skipped = withDamage(skipped, damage)
  }
  const shared = new SharedCompactions()
  const given = { ...options, sessions: options.sessions && judges ? [...options.sessions] : options.sessions }
  // What has gone to a judge cannot be masked afterwards.
  if (judges)
    for await (const { session } of loadSources({ ...given, onWarning: () => {}, onDamage: () => {} }))
      secrets.add(scanSession(session))
  for await (const { session, file } of loadSources({ ...given, onDamage })) {
    sessionsRead++
    secrets.add(scanSession(session))
    if (!session.compactions?.length) continue
    // Before anything is cut from it, since a secret is known by what stands around it.
    const masked = redactSession(session, secrets).session
    const countTokens = await tokenizer(options)
    const audited = await auditSession(masked, { countTokens, details, settle: judges?.settle })
    const own = shared.ownPart(session, { ...audited, file })
    if (own) sessions.push(own)
  }
  const clustered = shared.clustered(sessions)
  return {
    sessionsRead,
    // A later session may have shown that a word of an earlier one is a secret.
    sessions: secrets.isEmpty ? clustered : secrets.maskAll(clustered),
    skipped,
    copies: shared.copies || undefined,
    detailLimit: details,
    judging: judges?.tally(),
  }
}
