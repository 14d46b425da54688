import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Spend } from '../models/model.js'
import { ASSUMED_REPLY_TOKENS } from '../models/open-models.js'
import { addCharges } from '../store/add-charges.js'
import { holdsRun } from '../store/manifest.js'
import { openRunFolder } from '../store/run-folder.js'
import { LOG_FILE, Results } from '../store/run-log.js'
import { executeRun } from './execute-run.js'
import { modelsOf } from './named-models.js'
import type { BenchOptions } from './options.js'
import { planRun } from './plan-run.js'
import { SessionSpool } from './session-spool.js'

export interface RoleEstimate extends Spend {
  /** The length that each reply is taken to have. */
  assumedReplyTokens: number
}

/**
 * What `bench` would pay for with these options, for each role and model. It calls nothing: it plays the whole run
 * with filler for replies. What is in the cache, or done already in a run to be resumed, costs nothing.
 */
export async function estimate(options: BenchOptions = {}): Promise<RoleEstimate[]> {
  const sessions = new SessionSpool()
  const scratch = mkdtempSync(join(tmpdir(), 'bothways-estimate-'))
  try {
    const plan = await planRun(options, sessions)
    const named = modelsOf(plan.manifest.settings)
    if (named.length === 0) return []
    if (options.resume && options.out && holdsRun(options.out)) {
      openRunFolder(options.out, plan.manifest)
      cpSync(join(options.out, LOG_FILE), join(scratch, LOG_FILE))
    }
    const paidBefore = (await Results.read(scratch)).spend.length
    const run = await executeRun(plan, scratch, {
      ...options,
      estimate: true,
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
