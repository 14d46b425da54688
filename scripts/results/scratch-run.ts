import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { bench } from '../../src/api/bench.js'
import type { Run } from '../../src/store/load-run.js'

/** A run whose folder is not kept. */
export function scratchRun(options: Parameters<typeof bench>[0]): Promise<Run> {
  const out = mkdtempSync(join(tmpdir(), 'bothways-results-'))
  return bench({ ...options, out, jobs: 1 }).finally(() => rmSync(out, { recursive: true, force: true }))
}
