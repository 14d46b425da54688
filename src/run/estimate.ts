import { ASSUMED_REPLY_TOKENS } from '../models/call.js'
import type { Spend } from '../models/model.js'
import { addCharges } from '../store/costs.js'
import { holdsRun } from '../store/manifest.js'
import { resumedManifest } from '../store/resumed-manifest.js'
import { Results } from '../store/run-log.js'
import { rehearse } from './execute/execute-plan.js'
import { modelsOf } from './named-models.js'
import type { BenchOptions } from './options.js'
import { planRun, type RunPlan } from './plan-run.js'

export interface RoleEstimate extends Spend {
  /** The length that a reply is taken to have, on average. */
  assumedReplyTokens: number
  /** Which of several runs it is for: a side of a gate, or a prompt's file. */
  label?: string
}

/**
 * What `bench` would pay for with these options, for each role and model. It calls nothing: it plays the whole run
 * with filler for replies. What is in the cache, or done already in a run to be resumed, costs nothing. Of several runs,
 * the first that makes a call pays for those that share its cache.
 */
export async function estimate(runs: BenchOptions | readonly BenchOptions[] = {}): Promise<RoleEstimate[]> {
  return estimatePlans(await Promise.all([runs].flat().map((options) => planRun(options))))
}

export async function estimatePlans(plans: readonly RunPlan[]): Promise<RoleEstimate[]> {
  const estimated = new Set<string>()
  const estimates: RoleEstimate[] = []
  for (const plan of plans) {
    const { resume, out, onWarning, label } = plan.options
    const named = modelsOf(plan.manifest.settings)
    if (named.length === 0) continue
    const resumed = resume && out && holdsRun(out) ? out : undefined
    if (resumed) resumedManifest(resumed, plan.manifest, onWarning)
    const paidBefore = resumed ? (await Results.read(resumed)).spend.length : 0
    const spend = (await rehearse(plan, { estimate: true, estimated }, resumed)).spend.slice(paidBefore)
    for (const [model, role] of named) {
      const { calls, usage, usd } = addCharges(spend.filter((one) => one.role === role && one.model === model))
      const assumedReplyTokens = Math.round(usage.output / calls) || ASSUMED_REPLY_TOKENS[role]
      estimates.push({ role, model, calls, usage, usd, assumedReplyTokens, label })
    }
  }
  return estimates
}
