import { join } from 'node:path'
import type { Audit } from '../../audit/audit-result.js'
import { makePrivateFolder } from '../../support/files.js'
import { checkOutputs, writeOutput } from '../../support/outputs.js'
import { compactionsCsv, findingsCsv } from './audit-csvs.js'
import { auditHtml } from './page/audit-html.js'

export const AUDIT_PAGE = 'report.html'

const FILES = { 'findings.csv': findingsCsv, 'compactions.csv': compactionsCsv, [AUDIT_PAGE]: auditHtml }

export function checkAuditFolder(dir: string): void {
  checkOutputs(dir, Object.keys(FILES), 'audit')
}

export async function writeAudit(audit: Audit, dir: string): Promise<void> {
  makePrivateFolder(dir)
  for (const [name, render] of Object.entries(FILES)) writeOutput(join(dir, name), await render(audit), 'audit')
}
