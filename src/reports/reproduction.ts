import type { Figure } from '../reproduce/claim-figures.js'
import { type ClaimResult, deciding, type WindowResult } from '../reproduce/decide-claims.js'
import type { CellSummary } from '../reproduce/summarize-cells.js'
import { GET_A_MODEL } from '../scoring/caveats.js'
import { EXTRACTIVE } from '../settings/model-settings.js'
import { groupBy, sum, unique } from '../support/collections.js'
import { count, plural, share, signed, tokens, withInterval } from '../text/figures.js'
import { type Columns, fields, toCsv } from './render/csv.js'
import type { DocumentBlock } from './render/document.js'
import { toText } from './render/text.js'
import { shareColumns, WITH_COUNT, WITH_INTERVAL } from './run-csvs.js'

/** The six claims, and then once how this replication differs. The CSVs have every other figure. */
export function reproductionText(claims: readonly ClaimResult[], cells: readonly CellSummary[]): string {
  const left = sum(cells.map(({ notApplicable }) => notApplicable))
  return toText([
    ...claims.map(claimBlock),
    differences(cells),
    left > 0 &&
      `Not applicable: ${plural(left, 'row')}, so arms differ in their probes here. Claims use those that both arms have.`,
  ])
}

function claimBlock(result: ClaimResult): DocumentBlock {
  const { claim, verdict, published, note } = result
  const lines = oursIn(result)
  const ours = lines.length > 0 ? [['Ours', { lines }] as const] : []
  return { lead: `${claim}: ${verdict}`, indented: [{ fields: [['Published', published], ...ours, ['Why', note]] }] }
}

function oursIn({ ours, figures, windows }: ClaimResult): string[] {
  if (!ours) return []
  if (windows) {
    const ratios = (own: readonly Figure[]): string =>
      deciding(own)
        .map((figure) => `${amount(figure, share)} of ${figure.rival}'s`)
        .join(', ')
    return [...groupBy(windows, (one) => ratios(one.figures))].map(
      ([text, alike]) => `${text} at ${alike.map(({ window }) => count(window)).join(' and ')}`,
    )
  }
  if (ours.rival) {
    const leads = deciding(figures).map((figure) => `${amount(figure, signed)} against ${figure.rival}`)
    return [`${leads.join(', ')} (${ours.unit}, ${plural(ours.probes ?? 0, 'probe')})`]
  }
  const use = (corpus: Figure['corpus'], scale = 1): string =>
    figures
      .filter((figure) => figure.corpus === corpus && figure.measure.startsWith('compact'))
      .map(({ value, unit }) => `${tokens(value * scale)} ${unit}`)
      .join(' and ')
  if (ours.corpus !== 'whole') return [`${use(ours.corpus)} a session`]
  const pieces = (figures.find(({ corpus }) => corpus === 'cut')?.sessions ?? 0) / ours.sessions
  return [`${use('whole')} in 94 turns; ${use('cut', pieces)} when cut into ${pieces} conversations`]
}

function amount({ value, low, high }: Figure, format: typeof share): string {
  return withInterval({ mean: value, low, high }, format)
}

function differences(cells: readonly CellSummary[]): DocumentBlock {
  const compact = cells.filter(({ strategy }) => strategy === 'compact')
  const uncut = compact.filter(({ cell, corpus }) => cell === cells[0]?.cell && corpus !== 'cut')
  const sessions = plural(sum(uncut.map((one) => one.sessions)), 'session')
  const writers = unique(compact.map(({ summarizer }) => summarizer))
  const readers = unique(cells.flatMap(({ reader }) => reader ?? []))
  const model = writers.includes(EXTRACTIVE)
    ? `the extractive stand-in wrote Compact's summaries, and its figures decide only what no model could change. ${GET_A_MODEL}`
    : `${writers.join(', ')} wrote Compact's summaries. They ran each cell's own model.`
  const measure =
    readers.length === 0
      ? "whether an answer's words stand in the context. They had three judges mark a model's replies."
      : `replies by ${readers.join(', ')} to questions about the history. They had three judges mark a live agent's.`
  const fields = [
    ['Data', `${sessions}, replayed. They had 14 short conversations with a live agent, 94 turns in all.`],
    ['Model', model],
    ['Measure', measure],
  ] as const
  return {
    lead: 'Each verdict is about this replication, with 95% intervals. How it differs from theirs:',
    indented: [{ fields }],
  }
}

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
