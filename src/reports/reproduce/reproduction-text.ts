import type { Figure } from '../../reproduce/claim-figures.js'
import type { ClaimResult } from '../../reproduce/decide-claims.js'
import type { CellSummary } from '../../reproduce/summarize-cells.js'
import { sum } from '../../support/collections.js'
import { count, plural, share, signed, tokens, withInterval } from '../../text/figures.js'
import { textTable } from '../document/text-table.js'

const FORMATS = { calls: tokens, tokens, ratio: share, 'marks of 3': signed, 'match of 1': signed }

const LEGEND = [
  'whole: the 94-turn session. cut: the same text as 14 conversations. others: the remaining sessions.',
  'Brackets hold 95% intervals, clustered by session; one session gives none. * marks the figure that decides.',
]

export function reproductionText(claims: readonly ClaimResult[], cells: readonly CellSummary[]): string {
  return [cellsText(cells), LEGEND.join('\n'), ...claims.map(claimText)].join('\n\n')
}

function cellsText(cells: readonly CellSummary[]): string {
  const read = cells.some(({ reader }) => reader)
  const head = ['Cell', 'corpus', 'arm', 'calls', 'total tokens', 'literal retention', 'probes']
  const rows = cells.map((row) => [
    ...[row.cell.name, row.corpus, row.strategy, count(row.summarizations), tokens(row.totalTokens)],
    ...[withInterval(row.retained), count(row.retained?.probes ?? 0)],
    ...(read ? [withInterval(row.score), count(row.score?.probes ?? 0)] : []),
  ])
  const table = textTable([...head, ...(read ? ['score', 'probes'] : [])], rows, 3)
  const left = sum(cells.map(({ notApplicable }) => notApplicable))
  if (left === 0) return table
  return `${table}\n\nNot applicable: ${plural(left, 'row')}, so arms differ in their probes here. Claims use those that both arms have.`
}

function claimText({ claim, verdict, published, ours, figures, note }: ClaimResult): string {
  const rows = figures.map((figure, index) => [
    index === 0 ? 'Ours:     ' : '',
    `${figure.corpus}${figure === ours ? ' *' : ''}`,
    figure.measure,
    figureText(figure),
    [plural(figure.sessions, 'session'), ...(figure.probes ? [plural(figure.probes, 'probe')] : [])].join(', '),
  ])
  const [first, ...rest] = rows
  const lines = [`Published:  ${published}`, ...(first ? textTable(first, rest, first.length).split('\n') : []), note]
  return [`${claim}: ${verdict}`, ...lines.map((line) => `  ${line}`)].join('\n')
}

function figureText({ value, low, high, unit }: Figure): string {
  const format = FORMATS[unit]
  const interval = low === undefined ? '' : ` [${format(low)}, ${format(high)}]`
  return `${format(value)}${interval}${format === signed ? ` ${unit}` : ''}`
}
