import type { FinishedRun } from '../run/execute/execute-plan.js'
import { type ArmRows, measure } from '../scoring/measure.js'
import { type Measures, measuresOf, rowsByArm } from '../scoring/summarize-run.js'
import { modelName } from '../settings/model-settings.js'
import { summarizerOf } from '../store/arm.js'
import { TOP_MARK } from '../store/records.js'
import { ARMS, type ArmName } from './claims.js'
import { CORPORA, type Corpora, type Corpus } from './corpora.js'
import type { Cell } from './reproduce-config.js'

export interface CellRun extends Pick<Corpora, 'corpusOf'> {
  cell: Cell
  run: FinishedRun
}

/** `uncut` is every session as it was given: the whole and the others. The cut is the whole's text again. */
export type Scope = Corpus | 'uncut'

export function resultsOf({ cell, run, corpusOf }: CellRun, scope: Scope, strategy: ArmName): ArmRows {
  const { rows = [], replays = [] } = rowsByArm(run).find((arm) => arm.strategy === strategy) ?? {}
  const within = ({ session }: { session: string }): boolean =>
    scope === 'uncut' ? corpusOf.get(session) !== 'cut' : corpusOf.get(session) === scope
  return { strategy, window: cell.window, rows: rows.filter(within), replays: replays.filter(within) }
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
    const { settings } = run.manifest
    const { reader, judges } = settings
    return CORPORA.flatMap((corpus) =>
      ARMS.flatMap((strategy) => {
        const { rows, replays } = resultsOf(one, corpus, strategy)
        if (replays.length === 0) return []
        const judged = judges.length > 0 ? measure(rows, 'score') : undefined
        const summarizer = modelName(summarizerOf(settings, { strategy, window: cell.window }))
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
