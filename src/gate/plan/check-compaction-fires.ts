import { rehearse } from '../../run/execute/execute-plan.js'
import { planRun, type RunPlan } from '../../run/plan/plan-run.js'
import { budgetOf } from '../../store/arm.js'
import { InputError } from '../../support/errors.js'
import { NO_MODEL } from '../options.js'

export const NEVER_FIRED =
  'There are no comparable probes: compaction never fired, so the prompt was never used. Lower --window, give longer sessions, or choose a strategy that summarizes.'

/** Refuses a prompt gate that would pay a reader for nothing. Up to its first summary, a replay needs no model. */
export async function checkCompactionFires({ options, data }: RunPlan): Promise<void> {
  if (!options.reader && !options.probeWriter) return
  const offline = await planRun({ ...options, ...NO_MODEL, repeats: 1, onProgress: undefined }, data)
  const { complete, replays } = await rehearse(offline)
  const fired = replays.some((replay) => budgetOf(replay).kind !== 'recorded' && replay.totals?.summarizations)
  // A plugin may fail on an extractive summary alone, so errors are left for the real run to find.
  if (complete && !fired) throw new InputError(NEVER_FIRED)
}
