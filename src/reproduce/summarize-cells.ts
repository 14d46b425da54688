import type { FinishedRun } from '../run/execute/execute-plan.js'
import { measure } from '../scoring/measure.js'
import { type ArmRows, type Measures, measuresOf, rowsByArm } from '../scoring/summarize-run.js'
import { TOP_MARK } from '../store/records.js'
import { ARMS, type ArmName } from './claims.js'
import { CORPORA, type Corpora, type Corpus } from './corpora.js'
import type { Cell } from './reproduce-config.js'

export interface CellRun extends Pick<Corpora, 'corpusOf'> {
  cell: Cell
  run: FinishedRun
}

/** One arm's results on one corpus. Nothing reads a cell across corpora, since the whole and the cut are one text. */
export function resultsOf({ run, corpusOf }: CellRun, corpus: Corpus, arm: ArmName): Pick<ArmRows, 'rows' | 'replays'> {
  const { rows = [], replays = [] } = rowsByArm(run).find(({ strategy }) => strategy === arm) ?? {}
  const within = ({ session }: { session: string }): boolean => corpusOf.get(session) === corpus
  return { rows: rows.filter(within), replays: replays.filter(within) }
}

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
