import { writeReports } from '../reports/write-reports.js'
import { loadRun, type Run } from '../store/load-run.js'
import { readManifest } from '../store/manifest.js'
import { mergeShards } from '../store/merge-shards.js'
import { checkRunFolder } from '../store/run-folder.js'
import { makePrivateFolder } from '../support/files.js'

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
