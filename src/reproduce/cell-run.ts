import type { FinishedRun } from '../run/execute/execute-plan.js'
import { type ArmRows, rowsByArm } from '../scoring/aggregate/summarize-run.js'
import type { ArmName } from './claims.js'
import type { Corpora, Corpus } from './corpora.js'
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
