import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { uncollectedCost } from '../models/batch/batched-calls.js'
import { EXTRACTIVE } from '../models/extractive/extractive.js'
import { matrixCsv } from '../reports/run/run-csvs.js'
import type { FinishedRun } from '../run/execute/execute-run.js'
import { checkModels } from '../run/named-models.js'
import type { BenchOptions } from '../run/options.js'
import { applyPrices } from '../store/apply-prices.js'
import { holdsRun } from '../store/manifest.js'
import { checkRunFolder, newRunFolder } from '../store/run-folder.js'
import { Results } from '../store/run-log.js'
import { sum, unique } from '../support/collections.js'
import { bench } from './bench.js'

type OneOrMore = string | readonly string[]

export interface MatrixOptions extends Omit<BenchOptions, 'summarizer' | 'reader'> {
  /** Both summarizer and reader, where those are not given. */
  model?: OneOrMore
  summarizer?: OneOrMore
  reader?: OneOrMore
}

/** The options of one run for each summarizer with each reader. Several runs get a folder each under `out`. */
export function expandMatrix({ model, summarizer, reader, ...shared }: MatrixOptions): BenchOptions[] {
  const each = (specs: OneOrMore | undefined): (string | undefined)[] => [specs].flat()
  const cells = new Map<string, Pick<BenchOptions, 'summarizer' | 'reader'>>()
  for (const both of each(model)) {
    for (const writes of each(summarizer ?? both)) {
      for (const reads of each(reader ?? both)) cells.set(`${writes}\t${reads}`, { summarizer: writes, reader: reads })
    }
  }
  return [...cells.values()].map((cell, index) => {
    const name = unique([index + 1, cell.summarizer ?? EXTRACTIVE, cell.reader ?? []].flat()).join('-')
    const out = shared.out && cells.size > 1 ? join(shared.out, name.replace(/[^\w.-]+/g, '-')) : shared.out
    return { ...shared, ...cell, out }
  })
}

/** Runs every cell of a matrix of models. Where there are several, matrix.csv in `out` has all their summaries. */
export async function benchMatrix(options: MatrixOptions): Promise<FinishedRun[]> {
  const cells = expandMatrix(options)
  if (cells.length === 1) return [await bench(cells[0])]
  const out = options.out ?? newRunFolder()
  const runs = await benchEach(expandMatrix({ ...options, out }))
  writeFileSync(join(out, 'matrix.csv'), matrixCsv(runs))
  return runs
}

/**
 * Runs one bench after another, each into its own `out`, under one `maxCost` for them all. Every folder and model is
 * checked before the first call. It ends at the first run that is stopped.
 */
export async function benchEach(all: readonly BenchOptions[]): Promise<FinishedRun[]> {
  for (const options of all) {
    if (options.out) checkRunFolder(options.out, options.resume)
    checkModels(options)
  }
  const spent = await Promise.all(
    all.map(async ({ out, models }) => {
      if (!out || !holdsRun(out)) return 0
      const results = await Results.read(out)
      applyPrices(results, { models })
      return dollarsOf({ dir: out, spend: results.spend }, models)
    }),
  )
  const runs: FinishedRun[] = []
  for (const [index, options] of all.entries()) {
    const byOthers = sum(spent) - (spent[index] ?? 0)
    const run = await bench({ ...options, maxCost: options.maxCost && Math.max(0, options.maxCost - byOthers) })
    spent[index] = dollarsOf(run, options.models)
    runs.push(run)
    if (run.stopped) break
  }
  return runs
}

/** What a run has paid, and the most that it may still owe. */
function dollarsOf({ dir, spend }: Pick<FinishedRun, 'dir' | 'spend'>, models: BenchOptions['models']): number {
  return sum(spend.map(({ usd }) => usd ?? 0)) + uncollectedCost(dir, models)
}
