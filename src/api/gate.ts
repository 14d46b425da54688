import type { GateOptions } from '../gate/options.js'
import { checkCompactionFires } from '../gate/plan/check-compaction-fires.js'
import { checkComparable } from '../gate/plan/check-comparable.js'
import { type GatePlan, planGate, sidesToRun } from '../gate/plan/plan-gate.js'
import { runSides } from '../gate/run-sides.js'
import { scorecardOf } from '../gate/scorecard.js'
import { compareScorecards, incomplete } from '../gate/verdict/compare-scorecards.js'
import type { Comparison } from '../gate/verdict/comparison.js'
import {
  removeReports,
  reportFolder,
  type WrittenComparison,
  writeComparison,
} from '../reports/gate/write-comparison.js'
import type { FinishedRun } from '../run/execute/execute-run.js'
import { checkModels } from '../run/named-models.js'

/**
 * Compares a prompt with another, or the present settings with a baseline, and writes the reports. It rejects with an
 * `InputError` where nothing can be judged, and does so before any call wherever that can be known.
 */
export async function gate(options: GateOptions = {}): Promise<WrittenComparison> {
  removeReports(options.out)
  const plan = await planGate(options)
  checkModels(plan.after.options)
  return (await runGate(plan, reportFolder(options.out))).comparison
}

export async function runGate(
  plan: GatePlan,
  out: string,
): Promise<{ comparison: WrittenComparison; runs: FinishedRun[] }> {
  if (!('scores' in plan.before)) await checkCompactionFires(plan.after.options)
  const runs = await runSides(sidesToRun(plan), out)
  const [before, after] = 'scores' in plan.before ? [plan.before.run, ...runs] : runs
  return { comparison: await writeComparison(judge(plan, before, after), out, before, after), runs }
}

function judge(plan: GatePlan, beforeRun: FinishedRun | undefined, afterRun: FinishedRun | undefined): Comparison {
  const { before: earlier, limits } = plan
  const stored = 'scores' in earlier
  const before = stored ? earlier.scores : beforeRun && scorecardOf(beforeRun, earlier.name)
  if (!before || !afterRun) {
    const why = before?.unfinished ?? 'The gate was stopped before it ran.'
    return incomplete(before ?? plan.after, plan.after, limits, why)
  }
  const after = scorecardOf(afterRun, plan.after.name)
  checkComparable(before, after, 'Run it again on a copy of the data that does not change meanwhile.')
  return compareScorecards(before, after, limits, !stored)
}
