import type { Figure } from '../../reproduce/claim-figures.js'
import type { ClaimResult } from '../../reproduce/decide-claims.js'
import type { CellSummary } from '../../reproduce/summarize-cells.js'
import { sum } from '../../support/collections.js'
import { count, plural, share, signed, tokens, withInterval } from '../../text/figures.js'
import type { Block, Table } from '../document/document.js'
import { toText } from '../document/to-text.js'

const FORMATS = { calls: tokens, tokens, ratio: share, 'marks of 3': signed, 'match of 1': signed }

const LEGEND = [
  'whole: the 94-turn session. cut: the same text as 14 conversations. others: the remaining sessions.',
  'Brackets hold 95% intervals, clustered by session; one session gives none. * marks the figure that decides.',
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

function claimBlock({ claim, verdict, published, ours, figures, note }: ClaimResult): Block {
  const rows = figures.map((figure) => [
    `${figure.corpus}${figure === ours ? ' *' : ''}`,
    figure.measure,
    figureText(figure),
    [plural(figure.sessions, 'session'), ...(figure.probes ? [plural(figure.probes, 'probe')] : [])].join(', '),
  ])
  const fields: [string, string | Table][] = [['Published', published]]
  if (rows.length > 0) fields.push(['Ours', { rows, textColumns: 4 }])
  return { lead: `${claim}: ${verdict}`, indented: [{ fields }, note] }
}

function figureText({ value, low, high, unit }: Figure): string {
  const format = FORMATS[unit]
  return withInterval({ mean: value, low, high }, format) + (format === signed ? ` ${unit}` : '')
}
