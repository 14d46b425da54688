import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { modelsOf } from '../run/named-models.js'
import type { PreparedData } from '../run/prepare-data.js'
import { EXTRACTIVE, isRecorded } from '../settings/model-settings.js'
import { asChosen } from '../settings/strategy-settings.js'
import { holdsRun } from '../store/manifest.js'
import { InputError } from '../support/errors.js'
import { sha256 } from '../support/hash.js'
import { aroundCompactions } from './around-compactions.js'
import { type Baseline, baselineFile, readBaseline } from './baseline-file.js'
import type { PromptChange } from './baseline-schema.js'
import { withWindow } from './choose-window.js'
import { checkDataIsInProject, inheritSettings } from './inherit-settings.js'
import { GATE_DEFAULTS, NO_MODEL, type UpdateOptions } from './options.js'
import {
  ACCEPT_A_PROMPT,
  checked,
  type GatePlan,
  judgesFor,
  type PlannedSide,
  planPromptGate,
  planSide,
  refuseAgainst,
} from './plan-gate.js'
import { newPrompt } from './read-prompts.js'
import type { Scorecard } from './scorecard.js'
import type { Comparison } from './verdict/comparison.js'

export interface UpdatePlan {
  file: string
  previous?: Baseline
  /** The gate that a changed prompt has to pass first. */
  trial?: GatePlan
  side: PlannedSide
  promptFile?: string
}

export async function planUpdate(given: UpdateOptions): Promise<UpdatePlan> {
  refuseAgainst(given)
  const file = baselineFile(given.baseline ?? GATE_DEFAULTS.baseline)
  const dir = dirname(file)
  if (holdsRun(dir)) throw new InputError(`${dir} holds a full run. Name another folder with --baseline.`)
  const previous = existsSync(file) ? readBaseline(file, dir) : undefined
  if (previous) checkDataIsInProject(given, previous)
  const [options, read] = await withWindow(previous ? inheritSettings(checked(given), previous) : checked(given))
  const prompt = newPrompt(options)
  const { promptFile } = options
  // A run that is resumed finds its probes in its own folder, and the trial's are others.
  const own = { ...options, judges: judgesFor(options, previous), out: options.out && join(options.out, 'baseline') }
  const planBaseline = async (given?: PreparedData): Promise<PlannedSide> => {
    const side = await planSide('baseline', prompt, own, given)
    if (side.settings.summarizer === EXTRACTIVE) return side
    const data = await aroundCompactions(side.plan)
    return planSide('baseline', prompt, { ...own, earlierSessions: data.listed }, data)
  }
  if (!previous) return { file, promptFile, side: await planBaseline(options.resume ? undefined : read) }

  const [model] = modelsOf(previous.scores.settings)
  const namesModel = modelsOf(options).length > 0
  if (model && !namesModel) {
    throw new InputError(
      `${file} was made with ${model[0]}. Name its models again, or delete it for one without a model.`,
    )
  }
  const old = { name: `the prompt in ${dir}`, text: previous.scores.prompt }
  const onTrial = old.text !== prompt.text && !options.acceptUnmeasured
  const trial = onTrial
    ? await planPromptGate(
        { ...options, strategies: given.strategies && options.strategies, repeats: given.repeats },
        old,
        prompt,
        ACCEPT_A_PROMPT,
      )
    : undefined
  const data = options.resume ? undefined : trial?.given
  if (model) return { file, promptFile, previous, trial, side: await planBaseline(data) }

  // A baseline that needs no key stays so: the model only judges the prompt.
  if (namesModel && !trial)
    options.onWarning?.(`No model is called: ${file} has none, and there is no prompt to judge.`)
  const summarizer = isRecorded(previous.scores.settings.summarizer) ? undefined : EXTRACTIVE
  const offline = { ...own, ...NO_MODEL, summarizer, repeats: 1 }
  return { file, promptFile, previous, trial, side: await planSide('baseline', prompt, offline, data) }
}

/** What to write once the plan has run. `passed` is the accepted gate on a changed prompt. */
export function baselineOf(plan: UpdatePlan, scores: Scorecard, passed: Comparison | undefined): Baseline {
  const { paths, probes } = plan.side.plan.options
  const strategies = scores.settings.strategies.map(asChosen)
  const sources = { paths: paths && [...paths], probes, promptFile: plan.promptFile, strategies }
  return { scores, sources, promptChange: promptChangeOf(plan, passed) }
}

function promptChangeOf(
  { previous, side, trial }: UpdatePlan,
  passed: Comparison | undefined,
): PromptChange | undefined {
  if (!previous || previous.scores.prompt === side.prompt) return previous?.promptChange
  const previousPromptHash = sha256(previous.scores.prompt)
  if (!trial || !passed) return { accepted: 'unmeasured', previousPromptHash }
  const { summarizer, reader } = trial.after.settings
  return {
    accepted: 'measured',
    previousPromptHash,
    summarizer,
    reader,
    margin: passed.limits.margin,
    result: passed.reason,
  }
}
