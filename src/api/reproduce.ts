import { join } from 'node:path'
import { reproductionCsvs } from '../reports/reproduction.js'
import { type ClaimResult, decideClaims } from '../reproduce/decide-claims.js'
import { inCellFolders, planCells } from '../reproduce/plan-cells.js'
import type { ReproduceOptions } from '../reproduce/reproduce-config.js'
import { type CellSummary, summarizeCells } from '../reproduce/summarize-cells.js'
import type { FinishedRun } from '../run/execute/execute-plan.js'
import { checkModels } from '../run/named-models.js'
import { resumeAfterReplies } from '../run/resume-after-replies.js'
import { newRunFolder } from '../store/run-folder.js'
import { writeWholeFile } from '../support/files.js'
import { checkFilesBeside, runPlans } from './bench.js'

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
  return resumeAfterReplies(options, runCells)
}

async function runCells(options: ReproduceOptions): Promise<Reproduction> {
  const plan = await planCells(options)
  for (const one of plan.plans) checkModels(one.options)

  const dir = options.out ?? newRunFolder('reproduce-')
  const plans = inCellFolders(dir, plan)
  checkFilesBeside(plans, dir, Object.keys(reproductionCsvs([], [])))
  const runs = await runPlans(plans)
  const cellRuns = plan.cells.flatMap((cell, index) => {
    const run = runs[index]
    return run ? { cell, run, corpusOf: plan.corpusOf } : []
  })
  const complete = runs.length === plan.cells.length && runs.every((run) => run.complete)
  const [claims, cells] = [decideClaims(cellRuns, complete), summarizeCells(cellRuns)]
  for (const [name, text] of Object.entries(reproductionCsvs(claims, cells))) writeWholeFile(join(dir, name), text)
  return { dir, complete, claims, cells, runs }
}
