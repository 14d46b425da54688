import { join } from 'node:path'
import { forSharing } from '../store/for-sharing.js'
import type { Run } from '../store/load-run.js'
import { writeWholeFile } from '../support/files.js'
import { runCsvs } from './run-csvs.js'

/** Writes every report into the run's folder, from its stored rows alone, with secrets masked. */
export async function writeReports(stored: Run, dir = stored.dir): Promise<void> {
  const { run } = await forSharing(stored)
  for (const [name, text] of Object.entries(runCsvs(run))) writeWholeFile(join(dir, name), text)
  const { runHtml } = await import('./run-page.js')
  writeWholeFile(join(dir, 'report.html'), await runHtml(run, dir))
}
