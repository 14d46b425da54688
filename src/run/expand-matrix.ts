import { parse } from 'node:path'
import { EXTRACTIVE } from '../settings/model-settings.js'
import { unique } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import type { BenchOptions, MatrixOptions } from './options.js'
import { inFolder, type RunPlan } from './plan-run.js'

/** The options of one run for each summarizer with each reader and each prompt. */
export function expandMatrix({ model, summarizer, reader, prompts, ...shared }: MatrixOptions): BenchOptions[] {
  const cells = new Map<string, BenchOptions>()
  for (const both of [model].flat()) {
    for (const writes of [summarizer ?? both].flat()) {
      for (const reads of [reader ?? both].flat()) {
        cells.set(`${writes}\t${reads}`, { ...shared, summarizer: writes, reader: reads })
      }
    }
  }
  if (!prompts?.length) return [...cells.values()]
  const empty = prompts.find(({ text }) => text.trim() === '')
  if (empty) throw new InputError(`${empty.name} is empty. Write a compaction prompt in it.`)
  return [...cells.values()].flatMap((cell) =>
    prompts.map(({ name, text }) => ({ ...cell, prompt: text, label: name })),
  )
}

/** Several runs get a folder each under `out`, named after their prompts and models. */
export function inMatrixFolders(plans: readonly RunPlan[], out: string | undefined): RunPlan[] {
  return plans.map((plan, index) => {
    const { summarizer = EXTRACTIVE, reader = [], label } = plan.options
    const name = unique([index + 1, label ? parse(label).name : [], summarizer, reader].flat()).join('-')
    return plans.length > 1 ? inFolder(plan, out, name.replace(/[^\w.-]+/g, '-')) : plan
  })
}

/** For a command that works with one summarizer and one reader. */
export function singleRun<T extends MatrixOptions>(options: T): T & BenchOptions {
  const [only, another] = expandMatrix(options)
  if (only && !another) return { ...options, ...only }
  throw new InputError('The config lists several models, and this command takes one of each. Choose with --model.')
}
