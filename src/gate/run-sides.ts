import { join } from 'node:path'
import { benchEach } from '../api/bench-matrix.js'
import type { FinishedRun } from '../run/execute/execute-run.js'
import type { BenchOptions } from '../run/options.js'
import { InputError } from '../support/errors.js'
import type { PlannedSide } from './plan/plan-gate.js'

export function benchOptionsOf(sides: readonly PlannedSide[], out: string | undefined): BenchOptions[] {
  return sides.map(({ folder, options }) => ({ ...options, out: out && join(out, folder) }))
}

/** Runs the sides in turn under one cost cap. Those after a run that was stopped are missing from the result. */
export async function runSides(sides: readonly PlannedSide[], out: string): Promise<FinishedRun[]> {
  const warned = new Set<string>()
  let confirmed: boolean | Promise<boolean> | undefined
  // The sides share their data, so each would raise the same warnings and ask the same question.
  const all = benchOptionsOf(sides, out).map(({ onWarning, confirmSecrets, ...options }) => ({
    ...options,
    onWarning(message: string) {
      if (!warned.has(message)) onWarning?.(message)
      warned.add(message)
    },
    confirmSecrets: confirmSecrets && (() => (confirmed ??= confirmSecrets())),
  }))
  const runs = await benchEach(all)
  const stop = runs.at(-1)?.stopped
  if (stop?.reason === 'bad-setup') throw new InputError(stop.message)
  return runs
}
