import { measure } from '../scoring/aggregate/measure.js'
import { type Measures, measuresOf } from '../scoring/aggregate/summarize-run.js'
import { TOP_MARK } from '../store/marks.js'
import { type CellRun, resultsOf } from './cell-run.js'
import { ARMS, type ArmName } from './claims.js'
import { CORPORA, type Corpus } from './corpora.js'
import type { Cell } from './reproduce-config.js'

export interface CellSummary extends Measures {
  cell: Cell
  corpus: Corpus
  strategy: ArmName
  summarizer: string
  reader?: string
  /** Rows left unscored for good, such as those whose context was past the reader's own limit. */
  notApplicable: number
  /** The judges' mean mark from 0 to 3, abstention probes included. */
  mark?: number
}

/** One entry for each complete cell, corpus and arm. */
export function summarizeCells(cells: readonly CellRun[]): CellSummary[] {
  return cells.flatMap((one) => {
    const { cell, run } = one
    if (!run.complete) return []
    const { summarizer, reader, judges } = run.manifest.settings
    return CORPORA.flatMap((corpus) =>
      ARMS.flatMap((strategy) => {
        const { rows, replays } = resultsOf(one, corpus, strategy)
        if (replays.length === 0) return []
        const judged = judges.length > 0 ? measure(rows, 'score') : undefined
        return {
          ...{ cell, corpus, strategy, summarizer, reader },
          ...measuresOf(run, rows, replays),
          notApplicable: rows.filter(({ status }) => status === 'not-applicable').length,
          mark: judged && judged.mean * TOP_MARK,
        }
      }),
    )
  })
}
