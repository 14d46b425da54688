import { join } from 'node:path'
import { estimateText } from '../reports/estimate-text.js'
import { runText } from '../reports/run-text.js'
import { estimatePlans } from '../run/estimate.js'
import type { FinishedRun } from '../run/execute/execute-plan.js'
import type { RunPlan } from '../run/plan-run.js'
import { whyUnjudged } from '../scoring/summarize-run.js'
import { budgetOf } from '../store/arm.js'
import { forSharing } from '../store/for-sharing.js'
import { shellWord } from '../text/shell-word.js'
import { EXIT, print, printError, printReport } from './output.js'
import { commandLine, warn } from './terminal.js'

export async function printEstimate<O>(plan: (options: O) => Promise<RunPlan[]>, options: O): Promise<void> {
  printReport(estimateText(await estimatePlans(await plan({ ...options, onWarning: warn }))))
}

/** Prints runs with what to try next, and returns the exit code that they call for. */
export async function printRuns(
  runs: readonly FinishedRun[],
  { out = runs[0]?.dir ?? '', verbose = false }: { out?: string; verbose?: boolean },
): Promise<number> {
  for (const stored of runs) {
    const { run } = await forSharing(stored)
    const { summarizer, reader, windows } = run.manifest.settings
    const prompt = run.manifest.label ? `, prompt ${run.manifest.label}` : ''
    if (runs.length > 1) print('', `== Summarizer ${summarizer}, reader ${reader ?? 'none'}${prompt} ==`, '')
    if (run.stopped?.reason === 'bad-setup') continue
    const lost = run.rows.filter(({ fate }) => fate === 'lost')
    const miss = lost.find((row) => budgetOf(row).kind === 'recorded') ?? lost[0] ?? run.rows.find((row) => row.miss)
    printReport(runText(run, verbose))
    print('', `Results: ${run.dir} (summary.csv, sessions.csv, probes.csv)`)
    print(`Next:    open ${shellWord(join(run.dir, 'report.html'))}`)
    if (miss) print(`         ${commandLine('explain', run.dir, miss.session, miss.probe)}`)
    if (!verbose) print(`         ${commandLine('report', run.dir)} --verbose`)
    if (run.rows.some((row) => budgetOf(row).kind === 'recorded'))
      print('         "audit" in place of "bench" lists what the real compactions lost')
    else if (run.complete && windows.length === 1)
      print('         add --window 2048,8192,32768 to see how the window matters')
  }
  if (runs.length > 1 && runs.every(({ complete, manifest }) => complete && manifest.label)) {
    const { promptsText } = await import('../reports/prompts-text.js')
    print('')
    printReport(promptsText(await Promise.all(runs.map(async (run) => (await forSharing(run)).run))))
  }
  return explainIncomplete(runs, howToResumeBench(runs, out))
}

/** It names the command, since `report` prints this too and has no `--resume`. */
function howToResumeBench(runs: readonly FinishedRun[], out: string): string[] {
  const shards = runs.flatMap(({ manifest }) => manifest.incompleteShards ?? [])
  if (shards.length === 0)
    return [`To go on, give the run's "bench" command again with: --resume --out ${shellWord(out)}`]
  return [
    'To go on, give the "bench" command of each incomplete shard again, and then merge into a new folder:',
    ...shards.map(({ dir, index, count }) => `  --shard ${index}/${count} --resume --out ${shellWord(dir)}`),
  ]
}

/** Says why runs are incomplete, if they are, and how to go on. Returns the exit code. */
export function explainIncomplete(runs: readonly FinishedRun[], cure: string[]): number {
  if (runs.every(({ complete }) => complete)) {
    const unjudged = runs.map(whyUnjudged).find(Boolean)
    if (unjudged) printError(unjudged)
    return unjudged ? EXIT.incomplete : EXIT.done
  }
  const stop = runs.find(({ stopped }) => stopped)?.stopped
  printError(stop?.message ?? 'The run has errors.', ...cure)
  return stop?.reason === 'bad-setup' ? EXIT.badInput : EXIT.incomplete
}
