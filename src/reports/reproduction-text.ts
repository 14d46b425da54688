import type { Figure } from '../reproduce/claim-figures.js'
import type { ClaimResult, WindowResult } from '../reproduce/decide-claims.js'
import type { CellSummary } from '../reproduce/summarize-cells.js'
import { groupBy, sum } from '../support/collections.js'
import { count, plural, share, signed, tokens, withInterval } from '../text/figures.js'
import type { DocumentBlock, Table } from './render/document.js'
import { toText } from './render/text.js'

const FORMATS = { calls: tokens, tokens, ratio: share, 'marks of 3': signed, 'match of 1': signed }

const LEGEND = [
  'whole: the 94-turn session. cut: the same text as 14 conversations. others: the remaining sessions.',
  'Brackets hold 95% intervals, clustered by session. One session gives none, whole or cut.',
  '* marks the figure that decides.',
]

export function reproductionText(claims: readonly ClaimResult[], cells: readonly CellSummary[]): string {
  const left = sum(cells.map(({ notApplicable }) => notApplicable))
  return toText([
    cellsTable(cells),
    left > 0 &&
      `Not applicable: ${plural(left, 'row')}, so arms differ in their probes here. Claims use those that both arms have.`,
    { lines: LEGEND },
    ...claims.map(claimBlock),
  ])
}

function cellsTable(cells: readonly CellSummary[]): Table {
  const read = cells.some(({ reader }) => reader)
  const head = ['Cell', 'corpus', 'arm', 'calls', 'total tokens', 'literal retention', 'probes']
  const rows = cells.map((row) => [
    ...[row.cell.name, row.corpus, row.strategy, count(row.summarizations), tokens(row.totalTokens)],
    ...[withInterval(row.retained), count(row.retained?.probes ?? 0)],
    ...(read ? [withInterval(row.score), count(row.score?.probes ?? 0)] : []),
  ])
  return { head: [...head, ...(read ? ['score', 'probes'] : [])], rows, textColumns: 3 }
}

function claimBlock({ claim, verdict, published, ours, figures, windows, note }: ClaimResult): DocumentBlock {
  const rows = figures.map((figure) => [
    `${figure.corpus}${figure === ours ? ' *' : ''}`,
    figure.measure,
    figureText(figure),
    [sessionsText(figure), ...(figure.probes ? [plural(figure.probes, 'probe')] : [])].join(', '),
  ])
  const fields: [string, string | Table][] = [['Published', published]]
  if (rows.length > 0) fields.push(['Ours', { rows, textColumns: 4 }])
  if (windows) fields.push(['By window', windowsTable(windows)])
  return { lead: `${claim}: ${verdict}`, indented: [{ fields }, note] }
}

function windowsTable(windows: readonly WindowResult[]): Table {
  const rows = windows.flatMap(({ window, verdict, figures }) =>
    [...groupBy(figures, ({ corpus }) => corpus)].map(([corpus, own], index) => [
      ...(index === 0 ? [count(window), verdict] : ['', '']),
      corpus,
      ...own.map((figure) => `${figureText(figure)} of ${figure.rival}'s`),
    ]),
  )
  return { rows, textColumns: 5 }
}

function sessionsText({ corpus, sessions, independentSessions }: Figure): string {
  if (corpus === 'cut') return `${plural(sessions, 'piece')} of ${plural(independentSessions, 'session')}`
  return plural(sessions, 'session') + (independentSessions < sessions ? `, counted as ${independentSessions}` : '')
}

function figureText({ value, low, high, unit }: Figure): string {
  const format = FORMATS[unit]
  return withInterval({ mean: value, low, high }, format) + (format === signed ? ` ${unit}` : '')
}
