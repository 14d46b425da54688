import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { reproductionCsvs } from '../reports/reproduce/reproduction-csvs.js'
import { type ClaimResult, decideClaims } from '../reproduce/decide-claims.js'
import { benchesIn, planCells } from '../reproduce/plan-cells.js'
import type { ReproduceOptions } from '../reproduce/reproduce-config.js'
import { type CellSummary, summarizeCells } from '../reproduce/summarize-cells.js'
import type { FinishedRun } from '../run/execute/execute-run.js'
import { checkModels } from '../run/named-models.js'
import { newRunFolder } from '../store/run-folder.js'
import { memoize } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { benchEach } from './bench-matrix.js'

export interface Reproduction {
  dir: string
  /** Where this is false, every claim is `not measured`. */
  complete: boolean
  claims: ClaimResult[]
  cells: CellSummary[]
  /** One for each cell that was begun. */
  runs: FinishedRun[]
}

/** Runs the published evaluation, one bench for each cell under one cost cap, and gives a verdict on each claim. */
export async function reproduce(options: ReproduceOptions = {}): Promise<Reproduction> {
  const plan = await planCells({ ...options, ...withoutRepeats(options) })
  if (options.out && !options.resume) refuseToOverwrite(options.out)
  for (const { bench } of plan.cells) checkModels(bench)

  const dir = options.out ?? newRunFolder('reproduce-')
  const runs = await benchEach(benchesIn(dir, plan))
  const cellRuns = plan.cells.flatMap(({ cell }, index) => {
    const run = runs[index]
    return run ? { cell, run, corpusOf: plan.corpusOf } : []
  })
  const complete = runs.length === plan.cells.length && runs.every((run) => run.complete)
  const [claims, cells] = [decideClaims(cellRuns, complete), summarizeCells(cellRuns)]
  for (const [name, text] of Object.entries(reproductionCsvs(claims, cells))) writeFileSync(join(dir, name), text)
  return { dir, complete, claims, cells, runs }
}

function refuseToOverwrite(dir: string): void {
  const inTheWay = Object.keys(reproductionCsvs([], [])).find((name) => existsSync(join(dir, name)))
  if (inTheWay) {
    throw new InputError(`${dir} already holds ${inTheWay}. Add --resume to go on with it, or choose another --out.`)
  }
}

/** The cells share their sessions, so a warning is given once, and the question that follows it is asked once. */
function withoutRepeats({ onWarning, confirmSecrets }: ReproduceOptions): ReproduceOptions {
  let latest = ''
  const given = new Set<string>()
  const confirmOnce = confirmSecrets && memoize((_warning: string) => confirmSecrets())
  return {
    onWarning(message) {
      latest = message
      if (!given.has(message)) onWarning?.(message)
      given.add(message)
    },
    confirmSecrets: confirmOnce && (() => confirmOnce(latest)),
  }
}
