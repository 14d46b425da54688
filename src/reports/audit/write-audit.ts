import { join } from 'node:path'
import type { Audit, AuditedCompaction, AuditedSession } from '../../audit/audit-result.js'
import { makePrivateFolder } from '../../support/files.js'
import { checkOutputs, writeOutput } from '../../support/outputs.js'
import { type Columns, fields, toCsv } from '../render/csv.js'
import { auditHtml } from './audit-page.js'
import { type Finding, findingsOf } from './audit-summary.js'

export const AUDIT_PAGE = 'report.html'

const FINDINGS: Columns<Finding> = {
  session: ({ session }) => session.id,
  compaction: ({ lostIn }) => lostIn,
  ...fields<Finding>('kind', 'fate', 'compactionsSince'),
  evidence: ({ said }) => said?.id,
  text: ({ text }) => text,
  turn: ({ said }) => said?.turn,
  at: ({ said }) => said?.at,
  passage: ({ inSummary }) => inSummary?.text,
  ...fields<Finding>('judged', 'reason'),
  mattered: ({ judged, harm }) => (judged ? harm !== undefined : undefined),
  harm: ({ harm }) => harm,
  next: ({ next }) => next?.text,
  file: ({ session }) => session.file,
  line: ({ said }) => said?.line,
  next_line: ({ next }) => next?.line,
}

const COMPACTIONS: Columns<AuditedCompaction & { session: AuditedSession }> = {
  session: ({ session }) => session.id,
  compaction: ({ number }) => number,
  ...fields<AuditedCompaction>('tokensBefore', 'tokensAfter'),
  lost: ({ session, number, checkedBy }) =>
    checkedBy && session.details.filter(({ lostIn }) => lostIn === number).length,
  reread_tokens: ({ rereadAfter }) => rereadAfter.tokens,
  reread_tokens_before: ({ rereadBefore }) => rereadBefore.tokens,
  reread_turns: ({ rereadAfter }) => rereadAfter.turns,
  reread_turns_before: ({ rereadBefore }) => rereadBefore.turns,
  ...fields<AuditedCompaction>('unseenTokens', 'turn', 'at'),
  file: ({ session }) => session.file,
  ...fields<AuditedCompaction>('checkedBy', 'inLoop'),
}

const FILES: Record<string, (audit: Audit) => string | Promise<string>> = {
  'findings.csv': ({ sessions }) => toCsv(Object.values(findingsOf(sessions)).flat(), FINDINGS),
  'compactions.csv': ({ sessions }) =>
    toCsv(
      sessions.flatMap((session) => session.compactions.map((one) => ({ ...one, session }))),
      COMPACTIONS,
    ),
  [AUDIT_PAGE]: auditHtml,
}

export function checkAuditFolder(dir: string): void {
  checkOutputs(dir, Object.keys(FILES), 'audit')
}

export async function writeAudit(audit: Audit, dir: string): Promise<void> {
  makePrivateFolder(dir)
  for (const [name, render] of Object.entries(FILES)) writeOutput(join(dir, name), await render(audit), 'audit')
}
