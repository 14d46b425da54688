import { KnownSecrets } from '../privacy/known-secrets.js'
import { redactSession, scanSession } from '../privacy/redact.js'
import type { RoleEstimate } from '../run/estimate.js'
import { loadSources } from '../run/load-sessions.js'
import { type CallOptions, checkOptions, type DataOptions } from '../run/options.js'
import { type Damage, type Skipped, withDamage } from '../sessions/read/damage.js'
import { type Options, withDefaults } from '../settings/settings.js'
import { addCharges } from '../store/costs.js'
import { InputError } from '../support/errors.js'
import { loadTokenizer } from '../text/tokenizer.js'
import type { Audit, AuditedSession } from './audit-result.js'
import { auditSession } from './audit-session.js'
import { copyFinder } from './copies.js'
import type { Judge } from './judge.js'

export interface AuditOptions
  extends Pick<DataOptions, 'paths' | 'exclude' | 'sessions' | 'limit' | 'tokenizer' | 'encoding' | 'onWarning'>,
    Omit<CallOptions, 'batch' | 'signal'>,
    Pick<Options, 'judges' | 'out'> {}

const NO_PATH = `Name the transcripts to audit, as files or folders. Nothing was read. They are usually in:
  Claude Code  ~/.claude/projects (a folder for each project)
  Codex CLI    ~/.codex/sessions
  pi           ~/.pi/agent/sessions`

export function checkAuditOptions(options: AuditOptions): void {
  if (!options.paths?.length && !options.sessions) throw new InputError(NO_PATH)
  checkOptions(options)
  if (options.judges?.[1]) throw new InputError('An audit makes one call for each compaction. Give one --judge.')
}

export async function auditSessions(options: AuditOptions): Promise<Audit> {
  const judge = await judgeOf(options, false)
  return { ...(await auditWith(judge, options)), judging: judge?.finish() }
}

/** What the judge would be paid. It calls nothing. */
export async function estimateAudit(options: AuditOptions): Promise<RoleEstimate[]> {
  checkAuditOptions(options)
  const [judge, model] = [await judgeOf(options, true), options.judges?.[0]]
  if (!judge || !model) return []
  await auditWith(judge, options)
  const { calls, usage, usd } = addCharges(judge.spent)
  return [{ role: 'judge', model, calls, usage, usd, assumedReplyTokens: Math.round(usage.output / calls) || 0 }]
}

async function judgeOf(options: AuditOptions, estimate: boolean): Promise<Judge | undefined> {
  const [spec] = options.judges ?? []
  if (!spec) return undefined
  const [{ openJudge }, { modelsOptions }] = await Promise.all([import('./judge.js'), import('../run/named-models.js')])
  return openJudge(spec, { ...modelsOptions(options), estimate, warn: options.onWarning }, await loadTokenizer(options))
}

/** Holds few sessions in memory at a time. One with no compaction is only counted. */
async function auditWith(judge: Judge | undefined, options: AuditOptions): Promise<Audit> {
  const given = { ...options, sessions: options.sessions && judge ? [...options.sessions] : options.sessions }
  const secrets = new KnownSecrets()
  // What has gone to a judge cannot be masked afterwards, so all secrets are found first.
  if (judge)
    for await (const { session } of loadSources({ ...given, onWarning: () => {}, onDamage: () => {} }))
      secrets.add(scanSession(session))

  const counts = { sessionsRead: 0, trims: 0, copies: 0 }
  let skipped: Skipped | undefined
  const onDamage = (damage: Damage): void => {
    skipped = withDamage(skipped, damage)
  }
  const copiesIn = copyFinder()
  const audits: Promise<AuditedSession>[] = []
  for await (const { session, file } of loadSources({ ...given, onDamage })) {
    counts.sessionsRead++
    counts.trims += session.trims?.length ?? 0
    secrets.add(scanSession(session))
    const isCopy = session.compactions?.length ? copiesIn(session) : []
    counts.copies += isCopy.filter(Boolean).length
    if (isCopy.every(Boolean)) continue
    // Before anything is cut from it, since a secret is known by what stands around it.
    const masked = redactSession(session, secrets).session
    const audited = auditSession(masked, { file, isCopy, judge, countTokens: await loadTokenizer(options) })
    // It may fail before its turn to be awaited.
    audited.catch(() => {})
    audits.push(audited)
    await audits.at(judge ? -withDefaults(options).concurrency : -1)
  }
  const sessions = await Promise.all(audits)
  // A later session may have shown that a word of an earlier one is a secret.
  return { ...counts, sessions: secrets.isEmpty ? sessions : secrets.maskAll(sessions), skipped }
}
