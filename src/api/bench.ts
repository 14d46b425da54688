import { join } from 'node:path'
import { RepliesAwaited } from '../models/answer-folder.js'
import { uncollectedCost } from '../models/batched-calls.js'
import { matrixCsv } from '../reports/run-csvs.js'
import { executePlan, type FinishedRun } from '../run/execute/execute-plan.js'
import { expandMatrix, inMatrixFolders } from '../run/expand-matrix.js'
import { checkModels } from '../run/named-models.js'
import type { BenchOptions, MatrixOptions } from '../run/options.js'
import { planRun, planRuns, type RunPlan } from '../run/plan-run.js'
import { resumeAfterReplies } from '../run/resume-after-replies.js'
import { applyPrices } from '../store/costs.js'
import { forSharing, noteSecrets } from '../store/for-sharing.js'
import { holdsRun } from '../store/manifest.js'
import { checkRunFolder, lockRunFolder, newRunFolder, openRunFolder } from '../store/run-folder.js'
import { Results } from '../store/run-log.js'
import { memoize, sum } from '../support/collections.js'
import { writeWholeFile } from '../support/files.js'
import { checkOutputs } from '../support/outputs.js'
import { writeReports } from './report.js'

const MATRIX_FILE = 'matrix.csv'

/**
 * Replays sessions through strategies, and writes the results and reports to a folder. Bad options or input reject
 * with an `InputError` before any model is called. A run with errors, or one that was stopped, is not `complete`.
 * While a `files:` model has requests to answer, it rejects with a `RunStopped` whose reason is `waiting`.
 */
export async function bench(options: BenchOptions = {}): Promise<FinishedRun> {
  return resumeAfterReplies(options, async (options) => {
    // Before the data is read, which may take long.
    if (options.out) checkRunFolder(options.out, options.resume)
    const [run] = await runPlans([await planRun(options)])
    return run as FinishedRun
  })
}

/** Runs every cell of a matrix of models. Where there are several, matrix.csv in `out` has all their summaries. */
export async function benchMatrix(options: MatrixOptions): Promise<FinishedRun[]> {
  const cells = expandMatrix(options)
  return cells.length === 1 ? [await bench(cells[0])] : resumeAfterReplies(options, runMatrix)
}

async function runMatrix(options: MatrixOptions): Promise<FinishedRun[]> {
  const plans = await planRuns(expandMatrix(options))
  const out = options.out ?? newRunFolder()
  const cells = inMatrixFolders(plans, out)
  checkFilesBeside(cells, out, [MATRIX_FILE])
  const runs = await runPlans(cells)
  writeWholeFile(join(out, MATRIX_FILE), matrixCsv(runs))
  return runs
}

export async function matrixPlans(options: MatrixOptions): Promise<RunPlan[]> {
  return inMatrixFolders(await planRuns(expandMatrix(options)), options.out)
}

/** Refuses to overwrite `names` in the folder above the runs, unless they are being resumed and so wrote those files. */
export function checkFilesBeside(plans: readonly RunPlan[], dir: string, names: readonly string[]): void {
  if (!plans.some(({ options: { out } }) => out && holdsRun(out))) checkOutputs(dir, names)
}

/** Runs plans on the same data in turn, each into its own `out`, under one `maxCost`. It ends at one that is stopped. */
export async function runPlans(plans: readonly RunPlan[]): Promise<FinishedRun[]> {
  checkPlans(plans)
  const onWarning = memoize((message: string) => plans[0]?.options.onWarning?.(message) ?? true)
  const spent = await Promise.all(plans.map(({ options }) => dollarsIn(options)))
  const runs: FinishedRun[] = []
  for (const [index, { options, ...plan }] of plans.entries()) {
    const byOthers = sum(spent) - (spent[index] ?? 0)
    const maxCost = options.maxCost && Math.max(0, options.maxCost - byOthers)
    const run = await runPlan({ ...plan, options: { ...options, maxCost, onWarning } })
    spent[index] = await dollarsIn(options, run)
    runs.push(run)
    if (run.stopped) return runs
  }
  const waiting = runs.flatMap((run) => run.waiting ?? [])
  const dirs = runs.map(({ dir }) => dir)
  if (waiting.length > 0) throw new RepliesAwaited(waiting, dirs)
  return runs
}

/** All that can refuse a run comes before the first call. */
function checkPlans(plans: readonly RunPlan[]): void {
  for (const { options } of plans) {
    if (options.out) checkRunFolder(options.out, options.resume)
    checkModels(options)
  }
}

async function runPlan(plan: RunPlan): Promise<FinishedRun> {
  const dir = plan.options.out ?? newRunFolder()
  const unlock = lockRunFolder(dir, plan.data.warn)
  try {
    // Another process may have run here while this one read its data.
    checkRunFolder(dir, plan.options.resume)
    const manifest = openRunFolder(dir, plan.manifest, plan.data.warn)
    noteSecrets(dir, plan.data.redacted ? undefined : plan.data.secrets)
    const run = await executePlan({ ...plan, manifest }, dir)
    if (run.waiting?.length && !run.stopped) return run
    const { warning } = await forSharing(run)
    if (warning) plan.options.onWarning?.(warning)
    await writeReports(run)
    return run
  } finally {
    unlock()
  }
}

/** What the run in `out` has paid, and the most that it may still owe. */
async function dollarsIn({ out, models }: BenchOptions, finished?: FinishedRun): Promise<number> {
  if (!out || !holdsRun(out)) return 0
  const results = finished ?? (await Results.read(out))
  if (results instanceof Results) applyPrices(results, { models })
  return sum(results.spend.map(({ usd }) => usd ?? 0)) + uncollectedCost(out, models)
}
