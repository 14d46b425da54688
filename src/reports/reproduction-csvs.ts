import type { Figure } from '../reproduce/claim-figures.js'
import type { ClaimResult, WindowResult } from '../reproduce/decide-claims.js'
import type { CellSummary } from '../reproduce/summarize-cells.js'
import { type Columns, fields, toCsv } from './render/csv.js'
import { shareColumns, WITH_COUNT, WITH_INTERVAL } from './run-csvs.js'

interface FigureRow extends Pick<ClaimResult, 'id'>, Partial<Pick<WindowResult, 'verdict'>> {
  ours: Figure
}

/** The CSV files that stand beside the cells' folders, by name. */
export function reproductionCsvs(
  claims: readonly ClaimResult[],
  cells: readonly CellSummary[],
): Record<string, string> {
  const figures = claims.flatMap(({ id, figures, windows = [] }): FigureRow[] => [
    ...figures.map((ours) => ({ id, ours })),
    ...windows.flatMap(({ verdict, figures }) => figures.map((ours) => ({ id, ours, verdict }))),
  ])
  return {
    'claims.csv': toCsv<ClaimResult>(claims, {
      ...fields('id', 'claim', 'published', 'verdict'),
      ...FIGURE,
      note: (row) => row.note,
      independent_sessions: ({ ours }) => ours?.independentSessions,
    }),
    'figures.csv': toCsv(figures, {
      id: (row) => row.id,
      ...FIGURE,
      lean: (row) => row.ours.lean,
      independent_sessions: ({ ours }) => ours?.independentSessions,
      window: (row) => row.ours.window,
      window_verdict: (row) => row.verdict,
    }),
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
  ...fields('summarizer', 'reader', 'corpus', 'strategy', 'sessions', 'probes', 'refused', 'notApplicable'),
  ...fields('summarizations', 'summarizerTokens', 'replayTokens', 'totalTokens', 'contextTokens', 'costUsd'),
  ...shareColumns(['retained'], [...WITH_INTERVAL, 'probes']),
  ...shareColumns(['evidenceKept'], WITH_COUNT),
  ...shareColumns(['score'], [...WITH_INTERVAL, 'probes']),
  mark: (row) => row.mark,
}
