import type { BenchOptions } from '../../run/options.js'
import type { UpdateOptions } from '../options.js'
import { benchOptionsOf } from '../run-sides.js'
import { planGate, sidesToRun } from './plan-gate.js'
import { planUpdate } from './plan-update.js'

/** The runs that `gate`, or with `updating` `updateBaseline`, would make with these options, to pass to `estimate`. */
export async function gateRuns(options: UpdateOptions, updating = false): Promise<BenchOptions[]> {
  if (!updating) return benchOptionsOf(sidesToRun(await planGate(options)), options.out)
  const { trial, side } = await planUpdate(options)
  return benchOptionsOf([...(trial ? sidesToRun(trial) : []), side], options.out)
}
