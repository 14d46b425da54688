import { join } from 'node:path'
import { runCsvs } from '../reports/run-csvs.js'
import { forSharing } from '../store/for-sharing.js'
import { loadRun, type Run } from '../store/load-run.js'
import { readManifest } from '../store/manifest.js'
import { mergeShards } from '../store/merge-shards.js'
import { checkRunFolder } from '../store/run-folder.js'
import { makePrivateFolder, writeWholeFile } from '../support/files.js'

/** Writes a run's reports again from its stored rows. Shards are first merged, into `out` or a new folder. */
export async function report(dirs: readonly string[], { out }: { out?: string } = {}): Promise<Run> {
  const [only = ''] = dirs
  const merges = dirs.length !== 1 || readManifest(only).shard !== undefined
  const run = await loadRun(merges ? await mergeShards(dirs, out) : only)
  if (merges || out === undefined) {
    await writeReports(run)
  } else {
    checkRunFolder(out, false)
    makePrivateFolder(out)
    await writeReports(run, out)
  }
  return run
}

/** Writes every report into the run's folder, from its stored rows alone, with secrets masked. */
export async function writeReports(stored: Run, dir = stored.dir): Promise<void> {
  const { run } = await forSharing(stored)
  for (const [name, text] of Object.entries(runCsvs(run))) writeWholeFile(join(dir, name), text)
  const { runHtml } = await import('../reports/run-page.js')
  writeWholeFile(join(dir, 'report.html'), await runHtml(run, dir))
}
