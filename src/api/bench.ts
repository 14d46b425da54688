import { writeReports } from '../reports/run/write-reports.js'
import { executeRun, type FinishedRun } from '../run/execute/execute-run.js'
import { checkModels, modelsOf } from '../run/named-models.js'
import type { BenchOptions } from '../run/options.js'
import { checkForSecrets } from '../run/plan/check-for-secrets.js'
import { planRun } from '../run/plan/plan-run.js'
import { SessionSpool } from '../run/plan/session-spool.js'
import { lockRunFolder } from '../store/lock-run-folder.js'
import { checkRunFolder, newRunFolder, openRunFolder } from '../store/run-folder.js'
import { unique } from '../support/collections.js'

/**
 * Replays sessions through strategies, and writes the results and reports to a folder. Bad options or input reject
 * with an `InputError` before any model is called. A run with errors, or one that was stopped, is not `complete`.
 */
export async function bench(options: BenchOptions = {}): Promise<FinishedRun> {
  if (options.out) checkRunFolder(options.out, options.resume)
  const earlierWarnings: string[] = []
  const onWarning = (message: string): void => {
    earlierWarnings.push(message)
    options.onWarning?.(message)
  }

  const sessions = new SessionSpool()
  let unlock: (() => void) | undefined
  try {
    const plan = await planRun({ ...options, onWarning }, sessions)
    const named = modelsOf(plan.manifest.settings)
    checkModels(options)
    await checkForSecrets(sessions, unique(named.map(([spec]) => spec)), { ...options, onWarning })

    const dir = options.out ?? newRunFolder()
    unlock = lockRunFolder(dir, onWarning)
    // Another process may have run here while this one read its data.
    checkRunFolder(dir, options.resume)
    const manifest = openRunFolder(dir, plan.manifest, onWarning)
    const run = await executeRun({ ...plan, manifest }, dir, { ...options, earlierWarnings })
    await writeReports(run)
    return run
  } finally {
    unlock?.()
    sessions.close()
  }
}
