import { existsSync } from 'node:fs'
import { loadRun, type Run } from '../../store/load-run.js'
import { holdsRun } from '../../store/manifest.js'
import { InputError } from '../../support/errors.js'
import { type Scorecard, scorecardOf } from '../scorecard.js'
import { type Baseline, baselineFile, readBaseline } from './baseline-file.js'

/** A baseline, or a full run, which does not record where its data and prompt were read from. */
export interface Stored extends Partial<Baseline> {
  scores: Scorecard
  run?: Run
}

export async function readStored(path: string): Promise<Stored> {
  if (holdsRun(path)) {
    const run = await loadRun(path)
    if (run.manifest.shard) throw new InputError(`${path} is one shard of a run. Merge them all with "report" first.`)
    return { run, scores: scorecardOf(run, path) }
  }
  if (existsSync(baselineFile(path))) return readBaseline(baselineFile(path), path)
  throw new InputError(
    `${path} holds neither a baseline nor a run. Name a folder that "bench" wrote, or write a baseline with "gate --update-baseline".`,
  )
}
