import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { executeRun } from '../../run/execute/execute-run.js'
import type { BenchOptions } from '../../run/options.js'
import { planRun } from '../../run/plan/plan-run.js'
import { SessionSpool } from '../../run/plan/session-spool.js'
import { RECORDED } from '../../strategies/built-in/recorded.js'
import { InputError } from '../../support/errors.js'
import { NO_MODEL } from '../options.js'

export const NEVER_FIRED =
  'There are no comparable probes: compaction never fired, so the prompt was never used. Lower --window, give longer sessions, or choose a strategy that summarizes.'

/** Refuses a prompt gate that would pay a reader for nothing. Up to its first summary, a replay needs no model. */
export async function checkCompactionFires(given: BenchOptions): Promise<void> {
  if (!given.reader && !given.probeWriter) return
  const dir = mkdtempSync(join(tmpdir(), 'bothways-gate-'))
  const options = { ...given, ...NO_MODEL, repeats: 1, out: dir, onWarning: undefined, onProgress: undefined }
  const sessions = new SessionSpool()
  try {
    const { complete, replays } = await executeRun(await planRun(options, sessions), dir, options)
    const fired = replays.some(({ strategy, totals }) => strategy !== RECORDED && totals?.summarizations)
    // A plugin may fail on an extractive summary alone, so errors are left for the real run to find.
    if (complete && !fired) throw new InputError(NEVER_FIRED)
  } finally {
    sessions.close()
    rmSync(dir, { recursive: true, force: true })
  }
}
