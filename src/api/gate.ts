import { readStored, writeBaseline } from '../gate/baseline-file.js'
import { checkComparable, checkNoneLost, checkPromptIsRead, onSharedData } from '../gate/comparable.js'
import { type CompareOptions, type GateOptions, limitsOf, type UpdateOptions } from '../gate/options.js'
import { type GatePlan, type PlannedSide, planGate, sidesToRun, withRepeats } from '../gate/plan-gate.js'
import { baselineOf, planUpdate } from '../gate/plan-update.js'
import { type Scorecard, scorecardOf } from '../gate/scorecard.js'
import { compareScorecards, incomplete } from '../gate/verdict/compare-scorecards.js'
import type { Comparison } from '../gate/verdict/comparison.js'
import { wantsRepeats } from '../gate/verdict/verdict.js'
import { reportFolder, type WrittenComparison, writeComparison } from '../reports/write-comparison.js'
import type { FinishedRun } from '../run/execute/execute-plan.js'
import { checkModels } from '../run/named-models.js'
import type { BenchOptions } from '../run/options.js'
import { inFolder, type RunPlan } from '../run/plan-run.js'
import { resumeAfterReplies } from '../run/resume-after-replies.js'
import { sum } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { makePrivateFolder } from '../support/files.js'
import { runPlans } from './bench.js'

/**
 * Compares a prompt with another, or the present settings with a baseline, and writes the reports. It rejects with an
 * `InputError` where nothing can be judged, and does so before any call wherever that can be known.
 */
export async function gate(options: GateOptions = {}): Promise<WrittenComparison> {
  return resumeAfterReplies(options, async (round) => {
    const plan = await planGate(round)
    checkModels(plan.after.plan.options)
    return (await runGate(plan, reportFolder(round))).comparison
  })
}

/** The gate's verdict on two folders, each of a full run or a baseline. It calls nothing. */
export async function compare(before: string, after: string, options: CompareOptions = {}): Promise<WrittenComparison> {
  const limits = limitsOf(options)
  const [was, is] = [await readStored(before), await readStored(after)]
  const { prompt, settings } = is.scores
  checkComparable(was.scores, is.scores, 'Run both with the same data and flags.')
  checkPromptIsRead(was.scores.prompt, prompt, settings.summarizer, 'Run both with --summarizer SPEC.')
  const comparison = compareScorecards(was.scores, is.scores, limits)
  return writeComparison(comparison, reportFolder(options), was.run, is.run)
}

export interface BaselineUpdate {
  file: string
  written: boolean
  /** The folder of the runs behind it. */
  dir: string
  /** The gate on a changed prompt, or else the comparison with the baseline that was there. */
  comparison?: WrittenComparison
  /** Why the baseline's own run is incomplete, if it is. */
  unfinished?: string
}

/**
 * Writes a baseline from the present settings. It compares first, and keeps the old one over a regression, or over a
 * changed prompt that has not passed on a model, unless the options accept that.
 */
export async function updateBaseline(options: UpdateOptions = {}): Promise<BaselineUpdate> {
  return resumeAfterReplies(options, update)
}

async function update(options: UpdateOptions): Promise<BaselineUpdate> {
  const plan = await planUpdate(options)
  const { file, trial, side, previous } = plan
  checkNoneLost(previous?.scores.sessions ?? [], side.plan.data)
  checkModels((trial?.after ?? side).plan.options)
  const dir = reportFolder(options)
  const { comparison: ofPrompt, runs = [] } = trial ? await runGate(trial, dir) : {}
  const isAccepted = ofPrompt?.verdict === 'pass' || (ofPrompt?.verdict === 'regression' && options.acceptRegression)
  if (ofPrompt && !isAccepted) return { file, written: false, dir, comparison: ofPrompt }

  const spent = sum(runs.flatMap(({ spend }) => spend.map(({ usd }) => usd ?? 0)))
  side.plan.options.maxCost = options.maxCost && Math.max(0, options.maxCost - spent)
  const [run] = await runSides([side], dir)
  const scores = run && scorecardOf(run, side.name)
  if (!scores || scores.unfinished)
    return { file, written: false, dir, comparison: ofPrompt, unfinished: scores?.unfinished }
  const change = previous && sinceBaseline(previous.scores, scores, options)
  const isRefused =
    (change?.verdict === 'regression' && !options.acceptRegression) ||
    (change?.arms.some(({ promptUnread }) => promptUnread) && !options.acceptUnmeasured)
  const comparison = change && (isRefused || !ofPrompt) ? await writeComparison(change, dir, undefined, run) : ofPrompt
  if (!isRefused) writeBaseline(file, baselineOf(plan, scores, ofPrompt))
  return { file, written: !isRefused, dir, comparison }
}

/** An update is also how data and settings get changed, so it compares what it can. The prompt has had its own gate. */
function sinceBaseline(stored: Scorecard, present: Scorecard, options: UpdateOptions): Comparison | undefined {
  const before = { ...onSharedData(stored, present), prompt: present.prompt }
  const after = onSharedData(present, stored)
  try {
    checkComparable(before, after, '')
    return compareScorecards(before, after, limitsOf(options))
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    options.onWarning?.(`The old baseline is replaced with no comparison. ${error.message.trim()}`)
    return undefined
  }
}

/** The runs that `gate`, or with `updating` `updateBaseline`, would make with these options, to pass to `estimate`. */
export async function gateRuns(options: UpdateOptions, updating = false): Promise<BenchOptions[]> {
  return (await gatePlans(options, updating)).map((plan) => plan.options)
}

export async function gatePlans(options: UpdateOptions, updating = false): Promise<RunPlan[]> {
  if (!updating) return plansIn(options.out, sidesToRun(await planGate(options)))
  const { trial, side } = await planUpdate(options)
  return plansIn(options.out, [...(trial ? sidesToRun(trial) : []), side])
}

/** Adds repeats for as long as the verdict is open, and they could close it. */
async function runGate(plan: GatePlan, out: string): Promise<{ comparison: WrittenComparison; runs: FinishedRun[] }> {
  const later = plan.stages.filter((repeats) => repeats > plan.after.settings.repeats)
  for (let sides = sidesToRun(plan); ; ) {
    const runs = await runSides(sides, out)
    const [before, after] = 'scores' in plan.before ? [plan.before.run, ...runs] : runs
    const comparison = judge(plan, before, after)
    const repeats = later.shift()
    if (!repeats || comparison.verdict !== 'inconclusive' || !comparison.arms.some(wantsRepeats))
      return { comparison: await writeComparison(comparison, out, before, after), runs }
    sides = sides.map((side) => withRepeats(side, repeats))
  }
}

function judge(plan: GatePlan, beforeRun: FinishedRun | undefined, afterRun: FinishedRun | undefined): Comparison {
  const { before: earlier, limits, stages } = plan
  const stored = 'scores' in earlier
  const before = stored ? earlier.scores : beforeRun && scorecardOf(beforeRun, earlier.name)
  if (before && afterRun) {
    const after = scorecardOf(afterRun, plan.after.name)
    return compareScorecards(before, after, limits, { promptOnly: !stored, stages: stages.length })
  }
  return incomplete(
    before ?? plan.after,
    plan.after,
    limits,
    before?.unfinished ?? 'The gate was stopped before it ran.',
  )
}

/** The sides after one that was stopped are missing from the result. */
async function runSides(sides: readonly PlannedSide[], out: string): Promise<FinishedRun[]> {
  makePrivateFolder(out)
  const runs = await runPlans(plansIn(out, sides))
  const stop = runs.at(-1)?.stopped
  if (stop?.reason === 'bad-setup') throw new InputError(stop.message)
  return runs
}

function plansIn(out: string | undefined, sides: readonly PlannedSide[]): RunPlan[] {
  return sides.map(({ plan, folder }) => inFolder(plan, out, folder))
}
