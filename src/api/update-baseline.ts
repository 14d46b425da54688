import { writeBaseline } from '../gate/baseline/baseline-file.js'
import type { PromptChange } from '../gate/baseline/baseline-schema.js'
import { asChosen } from '../gate/baseline/read-stored.js'
import type { UpdateOptions } from '../gate/options.js'
import { planUpdate, type UpdatePlan } from '../gate/plan/plan-update.js'
import { runSides } from '../gate/run-sides.js'
import { scorecardOf } from '../gate/scorecard.js'
import type { Comparison } from '../gate/verdict/comparison.js'
import { removeReports, reportFolder, type WrittenComparison } from '../reports/gate/write-comparison.js'
import { checkModels } from '../run/named-models.js'
import { sum } from '../support/collections.js'
import { sha256 } from '../support/hash.js'
import { runGate } from './gate.js'

export interface BaselineUpdate {
  file: string
  written: boolean
  /** The folder of the runs behind it. */
  dir: string
  /** The gate on a changed prompt. Nothing is written unless it passes. */
  comparison?: WrittenComparison
  /** Why the baseline's own run is incomplete, if it is. */
  unfinished?: string
}

/** Writes a baseline from the present settings. Over a changed prompt, that takes a passing gate on a model. */
export async function updateBaseline(options: UpdateOptions = {}): Promise<BaselineUpdate> {
  removeReports(options.out)
  const plan = await planUpdate(options)
  const { file, trial, side, promptFile } = plan
  checkModels((trial?.after ?? side).options)
  const dir = reportFolder(options.out)
  const { comparison, runs = [] } = trial ? await runGate(trial, dir) : {}
  if (comparison && comparison.verdict !== 'pass') return { file, written: false, dir, comparison }

  const spent = sum(runs.flatMap(({ spend }) => spend.map(({ usd }) => usd ?? 0)))
  const maxCost = options.maxCost && Math.max(0, options.maxCost - spent)
  const [run] = await runSides([{ ...side, options: { ...side.options, maxCost } }], dir)
  const scores = run && scorecardOf(run, side.name)
  if (!scores || scores.unfinished) return { file, written: false, dir, comparison, unfinished: scores?.unfinished }

  const { paths, probes } = side.options
  const strategies = asChosen(scores.settings.strategies)
  const sources = { paths: paths && [...paths], probes, promptFile, strategies }
  writeBaseline(file, { scores, sources, promptChange: promptChangeOf(plan, comparison) })
  return { file, written: true, dir, comparison }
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
