import { EXTRACTIVE } from '../../models/extractive/extractive.js'
import { unique } from '../../support/collections.js'
import { InputError } from '../../support/errors.js'
import type { BenchOptions, MatrixOptions } from '../options.js'
import { inFolder, type RunPlan } from './plan-run.js'

/** The options of one run for each summarizer with each reader. */
export function expandMatrix({ model, summarizer, reader, ...shared }: MatrixOptions): BenchOptions[] {
  const cells = new Map<string, BenchOptions>()
  for (const both of [model].flat()) {
    for (const writes of [summarizer ?? both].flat()) {
      for (const reads of [reader ?? both].flat()) {
        cells.set(`${writes}\t${reads}`, { ...shared, summarizer: writes, reader: reads })
      }
    }
  }
  return [...cells.values()]
}

/** Several runs get a folder each under `out`, named after their models. */
export function inMatrixFolders(plans: readonly RunPlan[], out: string | undefined): RunPlan[] {
  return plans.map((plan, index) => {
    const { summarizer = EXTRACTIVE, reader = [] } = plan.options
    const name = unique([index + 1, summarizer, reader].flat()).join('-')
    return plans.length > 1 ? inFolder(plan, out, name.replace(/[^\w.-]+/g, '-')) : plan
  })
}

/** For a command that works with one summarizer and one reader. */
export function singleRun<T extends MatrixOptions>(options: T): T & BenchOptions {
  const [only, another] = expandMatrix(options)
  if (only && !another) return { ...options, ...only }
  throw new InputError('The config lists several models, and this command takes one of each. Choose with --model.')
}
