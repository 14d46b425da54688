import type { Audit } from '../audit/audit-result.js'
import { type AuditOptions, auditSessions, checkAuditOptions } from '../audit/audit-sessions.js'
import { checkAuditFolder, writeAudit } from '../reports/audit/write-audit.js'
import { newRunFolder } from '../store/run-folder.js'

export interface WrittenAudit extends Audit {
  /** The folder with findings.csv, compactions.csv and report.html. */
  dir: string
}

/**
 * Finds what the real compactions in transcripts lost and what that cost, and writes the reports to a folder. It replays
 * no strategy. Bad options or input reject with an `InputError`.
 */
export async function audit(options: AuditOptions): Promise<WrittenAudit> {
  checkAuditOptions(options)
  if (options.out) checkAuditFolder(options.out)
  const result = await auditSessions(options)
  const dir = options.out ?? newRunFolder('audit-')
  await writeAudit(result, dir)
  return { ...result, dir }
}
