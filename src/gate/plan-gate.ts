import { join } from 'node:path'
import { Recording } from '../models/recording.js'
import { modelsOf } from '../run/named-models.js'
import { checkOptions, type NamedPrompt } from '../run/options.js'
import { planRun, type RunPlan } from '../run/plan-run.js'
import type { PreparedData } from '../run/prepare-data.js'
import { shippedRecording } from '../run/recorded-summaries.js'
import { runToResume } from '../run/run-to-resume.js'
import { GET_A_MODEL } from '../scoring/caveats.js'
import { isRecorded, recordedSpec } from '../settings/model-settings.js'
import { summarizerOf } from '../store/arm.js'
import type { Manifest } from '../store/manifest.js'
import { InputError } from '../support/errors.js'
import { aroundCompactions } from './around-compactions.js'
import { readStored, type Stored } from './baseline-file.js'
import { withWindow } from './choose-window.js'
import { checkAllRead, checkComparable, checkNoneLost, checkPromptIsRead } from './comparable.js'
import { inheritSettings } from './inherit-settings.js'
import { GATE_DEFAULTS, type GateOptions, limitsOf, STAGES } from './options.js'
import { newPrompt, oldPrompt } from './read-prompts.js'
import type { Conditions } from './scorecard.js'
import type { Limits } from './verdict/comparison.js'

export const ACCEPT_A_PROMPT =
  'To measure it, run "gate --update-baseline --model SPEC", which takes the new prompt into the baseline if it passes. To take it in without that, run "gate --update-baseline --accept-unmeasured".'

/** A side that has yet to run. `folder` is its place in the gate's output. */
export interface PlannedSide extends Conditions, Pick<Manifest, 'arms'> {
  folder: string
  plan: RunPlan
}

/** A gate whose settings, data and prompts have been checked. Nothing has been called or written. */
export interface GatePlan {
  limits: Limits
  before: PlannedSide | Stored
  after: PlannedSide
  /** The repeats at which the verdict is asked for, until it is given. */
  stages: readonly number[]
  /** The data before any probe was mined around the compactions. */
  given: PreparedData
}

export async function planGate(given: GateOptions): Promise<GatePlan> {
  const options = checked(given)
  const { prompt, promptFile, against, againstFile, baseline } = options
  if (baseline === undefined && (prompt ?? promptFile ?? against ?? againstFile) !== undefined) {
    const after = newPrompt(options)
    const recorded = shippedRecording(options) ? 'Only one repeat of the example prompts is recorded. ' : ''
    return planPromptGate(options, oldPrompt(options), after, recorded + GET_A_MODEL)
  }
  refuseAgainst(options)

  const before = await readStored(baseline ?? GATE_DEFAULTS.baseline)
  const present = {
    ...inheritSettings(options, before),
    judges: judgesFor(options, before),
    earlierSessions: before.scores.sessions,
  }
  const { text } = newPrompt(present)
  const cure = before.run
    ? 'Give the --prompt of that run, or compare the two with --prompt, --against and --model SPEC.'
    : ACCEPT_A_PROMPT
  checkPromptIsRead(before.scores.prompt, text, before.scores.settings.summarizer, cure)
  const after = await planSide('after', { name: 'the present settings', text }, present)
  checkNoneLost(before.scores.sessions, after.plan.data)
  const renew = before.run ? 'make a new run to compare with' : 'renew the baseline with "gate --update-baseline"'
  checkComparable(before.scores, after, `Give the same data and flags as it had, or ${renew}.`)
  if (!options.windows) before.scores.caveats.push(`The window comes from ${before.scores.name}.`)
  return { limits: limitsOf(options), before, after, stages: [after.settings.repeats], given: after.plan.data }
}

export async function planPromptGate(
  options: GateOptions,
  was: NamedPrompt,
  is: NamedPrompt,
  cure: string,
): Promise<GatePlan> {
  const limits = limitsOf(options)
  if (options.probeWriter && options.cacheDir === false) {
    throw new InputError('With --no-cache, --probe-writer would write other probes for each side. Drop one of the two.')
  }
  const [windowed, read] = await withWindow(options, GATE_DEFAULTS.bundledWindow)
  const strategies = options.strategies ?? [GATE_DEFAULTS.strategy]
  const sides = { ...windowed, strategies, judges: judgesFor(options), compactedOnly: true }
  const { plan } = await planSide('after', is, sides, read)
  const recorded = await recordedStages(plan, [was, is], sides)
  if (recorded.length === 0) checkPromptIsRead(was.text, is.text, options.summarizer, cure)
  const usual = options.repeats === undefined && isNoisy(options) ? STAGES : [options.repeats ?? 1]
  const stages = recorded.length > 0 ? recorded : usual
  checkAllRead(plan.data)
  const data = await aroundCompactions(plan)
  const first = {
    ...sides,
    judges: sides.judges ?? recordedJudge(plan),
    repeats: firstStage(options, stages),
    earlierSessions: data.listed,
  }
  const [before, after] = [await planSide('before', was, first, data), await planSide('after', is, first, data)]
  return { limits, before, after, stages, given: plan.data }
}

export async function planSide(
  folder: string,
  { name, text }: NamedPrompt,
  given: GateOptions,
  data?: PreparedData,
): Promise<PlannedSide> {
  const repeats = given.repeats ?? (isNoisy(given) ? GATE_DEFAULTS.repeats : 1)
  const plan = await planRun({ ...given, prompt: text, repeats, label: folder }, data)
  return { ...plan.manifest, name, folder, plan }
}

/** The stages for which a recording has all the summaries of both prompts. */
async function recordedStages(
  { recordedSummaries, data }: RunPlan,
  prompts: readonly NamedPrompt[],
  options: GateOptions,
): Promise<number[]> {
  const stages: number[] = []
  if (!recordedSummaries) return stages
  const most = new Recording(recordedSummaries).repeats()
  for (const repeats of options.repeats ? [options.repeats] : STAGES.filter((stage) => stage <= most)) {
    for (const prompt of prompts) {
      const { settings, arms } = await planSide('after', prompt, { ...options, repeats }, data)
      if (!arms.every((arm) => isRecorded(summarizerOf(settings, arm)))) return stages
    }
    stages.push(repeats)
  }
  return stages
}

/** Summaries are judged by their own model, unless the side to compare with was made with no judge. */
export function judgesFor({ judges, summarizer }: GateOptions, stored?: Stored): GateOptions['judges'] {
  if (judges || stored?.scores.settings.judges.length === 0) return judges
  const [own] = modelsOf({ summarizer })
  return own && [own[0]]
}

/** A recording has no marks for a reader's replies, so it judges only where there is none. */
function recordedJudge({ recordedSummaries, manifest: { settings } }: RunPlan): string[] {
  const judges = recordedSummaries && !settings.reader ? new Recording(recordedSummaries).models('judge') : []
  return judges.map(recordedSpec)
}

function isNoisy(options: GateOptions): boolean {
  return modelsOf(options).some(([, role]) => role !== 'probe-writer')
}

/** A gate that is resumed takes up the stage that it had reached. */
function firstStage({ resume, out }: GateOptions, stages: readonly number[]): number | undefined {
  const begun = ['before', 'after'].map(
    (side) => runToResume({ resume, out: out && join(out, side) })?.settings.repeats ?? 1,
  )
  return stages.find((repeats) => repeats >= Math.max(...begun)) ?? stages[0]
}

/** The side as it goes on, to so many repeats in all. */
export function withRepeats({ plan, ...side }: PlannedSide, repeats: number): PlannedSide {
  const settings = { ...side.settings, repeats }
  const options = { ...plan.options, repeats, resume: true }
  return { ...side, settings, plan: { ...plan, options, manifest: { ...plan.manifest, settings } } }
}

export function sidesToRun({ before, after }: GatePlan): PlannedSide[] {
  if (!('scores' in before)) return [before, after]
  return before.scores.unfinished ? [] : [after]
}

/** With sessions that can be read more than once, as `gateRuns` hands them on. */
export function checked<T extends GateOptions>(options: T): T {
  limitsOf(options)
  checkOptions({ resume: options.resume, out: options.out })
  return { ...options, sessions: options.sessions && [...options.sessions] }
}

export function refuseAgainst({ against, againstFile }: GateOptions): void {
  if ((against ?? againstFile) === undefined) return
  throw new InputError('A baseline holds its own prompt, so --against has no place beside it. Drop one of the two.')
}
