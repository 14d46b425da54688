import { estimateText } from '../reports/estimate-text.js'
import { estimate } from '../run/estimate.js'
import type { BenchOptions } from '../run/options.js'
import { print, warn } from './terminal.js'

export async function printEstimate(runs: readonly BenchOptions[]): Promise<void> {
  print(estimateText(await estimate(runs.map((options) => ({ ...options, onWarning: warn })))))
}
