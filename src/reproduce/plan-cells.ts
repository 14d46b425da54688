import { join } from 'node:path'
import type { BenchOptions } from '../run/options.js'
import { checkOptions } from '../run/plan/check-options.js'
import { InputError } from '../support/errors.js'
import { ARMS } from './claims.js'
import { type Corpora, loadCorpora } from './corpora.js'
import { type Cell, type ReproduceOptions, readReproduceConfig } from './reproduce-config.js'

export interface CellsPlan extends Pick<Corpora, 'corpusOf'> {
  /** Each bench's `out` is still the folder for all the cells, if one was given. */
  cells: { cell: Cell; bench: BenchOptions }[]
}

/** One bench for each cell, all on the same sessions. Every cell is checked before any can spend. */
export async function planCells(options: ReproduceOptions): Promise<CellsPlan> {
  const { cells = readReproduceConfig().cells ?? [], model, paths, sessions, limit, probes, ...shared } = options
  checkCells(cells)
  const readerOf = (cell: Cell): string | undefined => shared.reader ?? cell.model ?? model
  const planned = cells.map((cell) => {
    // A cell with no reader has nothing to judge. With no reader anywhere, judges are a mistake to report.
    const unread = !readerOf(cell) && cells.some(readerOf)
    const bench: BenchOptions = {
      ...shared,
      ...(unread && { judges: [], batch: false }),
      strategies: ARMS,
      windows: [cell.window],
      outputReserve: cell.outputReserve,
      summarizer: shared.summarizer ?? cell.model ?? model,
      reader: readerOf(cell),
    }
    checkOptions({ ...bench, limit })
    return { cell, bench }
  })
  const corpora = await loadCorpora({ ...shared, paths, sessions, limit, probes })
  return {
    corpusOf: corpora.corpusOf,
    cells: planned.map(({ cell, bench }) => ({ cell, bench: { ...bench, sessions: corpora.sessions } })),
  }
}

/** The plan's benches, each in its cell's folder. */
export function benchesIn(dir: string | undefined, { cells }: CellsPlan): BenchOptions[] {
  return cells.map(({ cell, bench }) => ({ ...bench, out: dir && join(dir, cell.name) }))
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
