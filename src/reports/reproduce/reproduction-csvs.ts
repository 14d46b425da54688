import type { Figure } from '../../reproduce/claim-figures.js'
import type { ClaimResult } from '../../reproduce/decide-claims.js'
import type { CellSummary } from '../../reproduce/summarize-cells.js'
import { type Columns, toCsv } from '../document/to-csv.js'

/** The CSV files that stand beside the cells' folders, by name. */
export function reproductionCsvs(
  claims: readonly ClaimResult[],
  cells: readonly CellSummary[],
): Record<string, string> {
  const figures = claims.flatMap(({ id, figures }) => figures.map((ours) => ({ id, ours })))
  return {
    'claims.csv': toCsv<ClaimResult>(claims, {
      id: (row) => row.id,
      claim: (row) => row.claim,
      published: (row) => row.published,
      verdict: (row) => row.verdict,
      ...FIGURE,
      note: (row) => row.note,
    }),
    'figures.csv': toCsv(figures, { id: (row) => row.id, ...FIGURE, lean: (row) => row.ours.lean }),
    'cells.csv': toCsv(cells, CELL),
  }
}

const FIGURE: Columns<{ ours?: Figure }> = {
  corpus: ({ ours }) => ours?.corpus,
  measure: ({ ours }) => ours?.measure,
  unit: ({ ours }) => ours?.unit,
  ours: ({ ours }) => ours?.value,
  ours_low: ({ ours }) => ours?.low,
  ours_high: ({ ours }) => ours?.high,
  sessions: ({ ours }) => ours?.sessions,
  probes: ({ ours }) => ours?.probes,
}

const CELL: Columns<CellSummary> = {
  cell: (row) => row.cell.name,
  window: (row) => row.cell.window,
  output_reserve: (row) => row.cell.outputReserve,
  published_model: (row) => row.cell.publishedModel,
  summarizer: (row) => row.summarizer,
  reader: (row) => row.reader,
  corpus: (row) => row.corpus,
  strategy: (row) => row.strategy,
  sessions: (row) => row.sessions,
  probes: (row) => row.probes,
  refused: (row) => row.refused,
  not_applicable: (row) => row.notApplicable,
  summarizations: (row) => row.summarizations,
  summarizer_tokens: (row) => row.summarizerTokens,
  replay_tokens: (row) => row.replayTokens,
  total_tokens: (row) => row.totalTokens,
  context_tokens: (row) => row.contextTokens,
  cost_usd: (row) => row.costUsd,
  retained: (row) => row.retained?.mean,
  retained_low: (row) => row.retained?.low,
  retained_high: (row) => row.retained?.high,
  retained_probes: (row) => row.retained?.probes ?? 0,
  evidence_kept: (row) => row.evidenceKept?.mean,
  evidence_kept_probes: (row) => row.evidenceKept?.probes ?? 0,
  score: (row) => row.score?.mean,
  score_low: (row) => row.score?.low,
  score_high: (row) => row.score?.high,
  score_probes: (row) => row.score?.probes ?? 0,
  mark: (row) => row.mark,
}
