import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Spend } from '../models/model.js'
import { ASSUMED_REPLY_TOKENS } from '../models/open-models.js'
import { executeRun } from '../run/execute/execute-run.js'
import { modelsOf } from '../run/named-models.js'
import type { BenchOptions } from '../run/options.js'
import { planRun } from '../run/plan/plan-run.js'
import { SessionSpool } from '../run/plan/session-spool.js'
import { addCharges } from '../store/add-charges.js'
import { holdsRun } from '../store/manifest.js'
import { resumedManifest } from '../store/resumed-manifest.js'
import { LOG_FILE, Results } from '../store/run-log.js'

export interface RoleEstimate extends Spend {
  /** The length that each reply is taken to have. */
  assumedReplyTokens: number
}

/**
 * What `bench` would pay for with these options, for each role and model. It calls nothing: it plays the whole run
 * with filler for replies. What is in the cache, or done already in a run to be resumed, costs nothing. Of several runs,
 * the first that makes a call pays for those that share its cache.
 */
export async function estimate(runs: BenchOptions | readonly BenchOptions[] = {}): Promise<RoleEstimate[]> {
  const estimated = new Set<string>()
  const estimates: RoleEstimate[] = []
  for (const options of [runs].flat()) estimates.push(...(await estimateRun(options, estimated)))
  return estimates
}

async function estimateRun(options: BenchOptions, estimated: Set<string>): Promise<RoleEstimate[]> {
  const sessions = new SessionSpool()
  const scratch = mkdtempSync(join(tmpdir(), 'bothways-estimate-'))
  try {
    const plan = await planRun(options, sessions)
    const named = modelsOf(plan.manifest.settings)
    if (named.length === 0) return []
    if (options.resume && options.out && holdsRun(options.out)) {
      resumedManifest(options.out, plan.manifest, options.onWarning)
      cpSync(join(options.out, LOG_FILE), join(scratch, LOG_FILE))
    }
    const paidBefore = (await Results.read(scratch)).spend.length
    const run = await executeRun(plan, scratch, {
      ...options,
      estimate: true,
      estimated,
      cacheOnly: false,
      maxCost: undefined,
      onWarning: undefined,
    })
    const spend = run.spend.slice(paidBefore)
    return named.map(([model, role]) => {
      const { calls, usage, usd } = addCharges(spend.filter((one) => one.role === role && one.model === model))
      return { role, model, calls, usage, usd, assumedReplyTokens: ASSUMED_REPLY_TOKENS[role] }
    })
  } finally {
    sessions.close()
    rmSync(scratch, { recursive: true, force: true })
  }
}
