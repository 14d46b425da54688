import { rehearse } from '../run/execute/execute-plan.js'
import { planRun, type RunPlan } from '../run/plan-run.js'
import type { PreparedData } from '../run/prepare-data.js'
import { probeMoments, withoutProbes } from '../run/probe-moments.js'
import { runToResume } from '../run/run-to-resume.js'
import { budgetOf } from '../store/arm.js'
import { InputError } from '../support/errors.js'
import { NO_MODEL } from './options.js'
import { neverFired } from './verdict/nothing-to-judge.js'

/**
 * The plan's data, probed where a replay with no model compacts. A gate on two prompts judges nothing else, so it is
 * refused here if that never happens.
 */
export async function aroundCompactions(plan: RunPlan): Promise<PreparedData> {
  const { options, data } = plan
  // A run that is resumed has been given the probes that it began with.
  if (runToResume(options)) return data
  const offline = { ...options, ...NO_MODEL, repeats: 1, onProgress: undefined }
  const { complete, replays, sessions } = await rehearse(await planRun(offline, withoutProbes(data)))
  const fired = replays.some((replay) => budgetOf(replay).kind === 'window' && replay.totals?.summarizations)
  // A plugin may fail on an extractive summary alone, so errors are left for the real run to find.
  if (options.compactedOnly && complete && !fired)
    throw new InputError(neverFired(sessions.map(({ tokens }) => tokens)))
  return probeMoments(plan, replays, { beside: !options.compactedOnly })
}
