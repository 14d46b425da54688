import type { BenchOptions } from '../run/options.js'
import { checkOptions } from '../run/options.js'
import { inFolder, planRuns, type RunPlan } from '../run/plan-run.js'
import { shippedRecording } from '../run/recorded-summaries.js'
import { unique } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { ARMS } from './claims.js'
import { type Corpora, loadCorpora } from './corpora.js'
import { type Cell, type ReproduceOptions, readReproduceConfig } from './reproduce-config.js'

export interface CellsPlan extends Pick<Corpora, 'corpusOf'> {
  cells: readonly Cell[]
  /** One for each cell. */
  plans: RunPlan[]
}

/** One bench for each cell, all on the same sessions. Every cell is checked before any can spend. */
export async function planCells(options: ReproduceOptions): Promise<CellsPlan> {
  const { cells = readReproduceConfig().cells ?? [], model, paths, sessions, limit, probes, ...shared } = options
  checkCells(cells)
  const readerOf = (cell: Cell): string | undefined => shared.reader ?? cell.model ?? model
  if (shared.judges?.length && !cells.some(readerOf))
    throw new InputError("--judge marks a reader's replies here. Add --reader SPEC or --model SPEC.")
  const planned = cells.map((cell) => {
    // A cell with no reader has no reply to mark. With no reader anywhere, a batch is a mistake to report.
    const unread = !readerOf(cell) && cells.some(readerOf)
    const bench: BenchOptions = {
      ...shared,
      ...(unread && { judges: [], batch: false }),
      fallbackRecording: shippedRecording({ paths, sessions }),
      strategies: ARMS,
      windows: [cell.window],
      outputReserve: cell.outputReserve,
      summarizer: shared.summarizer ?? cell.model ?? model,
      reader: readerOf(cell),
    }
    checkOptions({ ...bench, limit })
    return bench
  })
  const corpora = await loadCorpora({ ...shared, paths, sessions, limit, probes })
  const plans = await planRuns(planned.map((bench) => ({ ...bench, sessions: corpora.sessions })))
  for (const plan of plans) {
    // Pieces of one session share its subject and its author, so they are not independent.
    const groups = joined([...corpora.families, ...(plan.manifest.sharedHistory ?? [])])
    plan.manifest.sharedHistory = groups.length > 0 ? groups : undefined
    plan.skipsFateJudges = true
  }
  return { corpusOf: corpora.corpusOf, cells, plans }
}

/** Groups that have a member in common become one. */
function joined(groups: readonly string[][]): string[][] {
  return groups.reduce<string[][]>((apart, group) => {
    const touching = apart.filter((other) => other.some((id) => group.includes(id)))
    return [...apart.filter((other) => !touching.includes(other)), unique([...touching.flat(), ...group])]
  }, [])
}

export function inCellFolders(dir: string | undefined, { cells, plans }: CellsPlan): RunPlan[] {
  return plans.map((plan, index) => inFolder(plan, dir, cells[index]?.name ?? ''))
}

function checkCells(cells: readonly Cell[]): void {
  if (cells.length === 0) throw new InputError('There is no cell to run. List one, or leave "cells" out.')
  const names = new Set<string>()
  for (const { name, window, outputReserve } of cells) {
    const fault = (text: string): InputError => new InputError(`Cell "${name}": ${text}`)
    if (!/^[a-z0-9][a-z0-9-]*$/.test(name)) throw fault('it names a folder. Use small letters, digits and hyphens.')
    if (names.has(name)) throw fault('another cell has that name. Give each its own.')
    if (outputReserve >= window) throw fault('its outputReserve fills its window. Lower the one or raise the other.')
    names.add(name)
  }
}
