import { estimateText } from '../reports/estimate-text.js'
import { estimate, type RoleEstimate } from '../run/estimate.js'
import type { BenchOptions } from '../run/options.js'
import { print, warn } from './terminal.js'

export async function printEstimate(runs: readonly BenchOptions[]): Promise<void> {
  const estimates: RoleEstimate[] = []
  for (const options of runs) estimates.push(...(await estimate({ ...options, onWarning: warn })))
  print(estimateText(estimates))
}
