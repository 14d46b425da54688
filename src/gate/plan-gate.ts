import { join } from 'node:path'
import { Recording } from '../models/recording.js'
import { modelsOf } from '../run/named-models.js'
import { checkOptions, type NamedPrompt } from '../run/options.js'
import { planRun, type RunPlan } from '../run/plan-run.js'
import type { PreparedData } from '../run/prepare-data.js'
import { runToResume } from '../run/run-to-resume.js'
import { isRecorded } from '../settings/model-settings.js'
import { summarizerOf } from '../store/arm.js'
import type { Manifest } from '../store/manifest.js'
import { InputError } from '../support/errors.js'
import { aroundCompactions } from './around-compactions.js'
import { readStored, type Stored } from './baseline-file.js'
import { checkAllRead, checkComparable, checkNoneLost, checkPromptIsRead } from './comparable.js'
import { inheritSettings } from './inherit-settings.js'
import { GATE_DEFAULTS, type GateOptions, LOOKS, limitsOf } from './options.js'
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
  looks: readonly number[]
  /** The data before any probe was mined around the compactions. */
  given: PreparedData
}

export async function planGate(given: GateOptions): Promise<GatePlan> {
  const options = checked(given)
  const { prompt, promptFile, against, againstFile, baseline } = options
  if (baseline === undefined && (prompt ?? promptFile ?? against ?? againstFile) !== undefined) {
    const after = newPrompt(options)
    return planPromptGate(options, oldPrompt(options), after, 'Add --summarizer SPEC or --model SPEC.')
  }
  refuseAgainst(options)

  const before = await readStored(baseline ?? GATE_DEFAULTS.baseline)
  const present = { ...inheritSettings(options, before), earlierSessions: before.scores.sessions }
  const { text } = newPrompt(present)
  const cure = before.run
    ? 'Give the --prompt of that run, or compare the two with --prompt, --against and --model SPEC.'
    : ACCEPT_A_PROMPT
  checkPromptIsRead(before.scores.prompt, text, before.scores.settings.summarizer, cure)
  const after = await planSide('after', { name: 'the present settings', text }, present)
  checkNoneLost(before.scores.sessions, after.plan.data)
  const renew = before.run ? 'make a new run to compare with' : 'renew the baseline with "gate --update-baseline"'
  checkComparable(before.scores, after, `Give the same data and flags as it had, or ${renew}.`)
  return { limits: limitsOf(options), before, after, looks: [after.settings.repeats], given: after.plan.data }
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
  const sides = { ...options, strategies: options.strategies ?? [GATE_DEFAULTS.strategy], compactedOnly: true }
  const { plan } = await planSide('after', is, sides)
  const recorded = await recordedLooks(plan, [was, is], sides)
  if (recorded.length === 0) checkPromptIsRead(was.text, is.text, options.summarizer, cure)
  const usual = options.repeats === undefined && isNoisy(options) ? LOOKS : [options.repeats ?? 1]
  const looks = recorded.length > 0 ? recorded : usual
  checkAllRead(plan.data)
  const data = await aroundCompactions(plan)
  const first = { ...sides, repeats: firstLook(options, looks), earlierSessions: data.listed }
  const [before, after] = [await planSide('before', was, first, data), await planSide('after', is, first, data)]
  return { limits, before, after, looks, given: plan.data }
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

/** The looks for which a recording has all the summaries of both prompts. */
async function recordedLooks(
  { recordedSummaries, data }: RunPlan,
  prompts: readonly NamedPrompt[],
  options: GateOptions,
): Promise<number[]> {
  const looks: number[] = []
  if (!recordedSummaries) return looks
  const most = new Recording(recordedSummaries).repeats()
  for (const repeats of options.repeats ? [options.repeats] : LOOKS.filter((look) => look <= most)) {
    for (const prompt of prompts) {
      const { settings, arms } = await planSide('after', prompt, { ...options, repeats }, data)
      if (!arms.every((arm) => isRecorded(summarizerOf(settings, arm)))) return looks
    }
    looks.push(repeats)
  }
  return looks
}

function isNoisy(options: GateOptions): boolean {
  return modelsOf(options).some(([, role]) => role !== 'probe-writer')
}

/** A gate that is resumed takes up the look that it had reached. */
function firstLook({ resume, out }: GateOptions, looks: readonly number[]): number | undefined {
  const begun = ['before', 'after'].map(
    (side) => runToResume({ resume, out: out && join(out, side) })?.settings.repeats ?? 1,
  )
  return looks.find((repeats) => repeats >= Math.max(...begun)) ?? looks[0]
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
