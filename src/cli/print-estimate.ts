import { estimate } from '../api/estimate.js'
import { estimateText } from '../reports/run/estimate-text.js'
import type { BenchOptions } from '../run/options.js'
import { print, warn } from './terminal.js'

export async function printEstimate(runs: readonly BenchOptions[]): Promise<void> {
  print(estimateText(await estimate(runs.map((options) => ({ ...options, onWarning: warn })))))
}
