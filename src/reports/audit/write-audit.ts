import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Audit } from '../../audit/audit-result.js'
import { InputError } from '../../support/errors.js'
import { makePrivateFolder, writeWholeFile } from '../../support/files.js'
import { compactionsCsv, findingsCsv } from './audit-csvs.js'
import { auditHtml, PAGE_TITLE } from './page/audit-html.js'

export const AUDIT_PAGE = 'report.html'

/** Each file, and words by which one that an audit wrote is known. */
const FILES = [
  { name: 'findings.csv', mark: 'session,compaction,kind,fate,', render: findingsCsv },
  { name: 'compactions.csv', mark: 'session,compaction,tokens_before,', render: compactionsCsv },
  { name: AUDIT_PAGE, mark: `<title>${PAGE_TITLE}</title>`, render: auditHtml },
]

/** An earlier audit may be replaced, since it is quickly made again. Nothing else may. */
export function checkAuditFolder(dir: string): void {
  for (const { name, mark } of FILES) {
    const file = join(dir, name)
    if (existsSync(file) && !readFileSync(file, 'utf8').includes(mark))
      throw new InputError(`${file} is not from an audit, and would be overwritten. Choose another --out.`)
  }
}

export async function writeAudit(audit: Audit, dir: string): Promise<void> {
  makePrivateFolder(dir)
  for (const { name, render } of FILES) writeWholeFile(join(dir, name), await render(audit))
}
