import { stringify } from 'csv-stringify/sync'
import type { KeysOf } from '../../support/collections.js'

export type Cell = string | number | boolean | undefined

/** Each column's name, and how to get its cell from a row. */
export type Columns<Row> = Record<string, (row: Row) => Cell>

/** Columns that hold these fields as they are, named in snake case. */
export function fields<Row>(...keys: KeysOf<NoInfer<Row>, Cell>[]): Columns<Row> {
  return Object.fromEntries(keys.map((key) => [snakeCase(key), (row: Row) => row[key] as Cell]))
}

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)
}

/** What is unknown is an empty cell. Text that a spreadsheet would run as a formula gets an apostrophe in front. */
export function toCsv<Row>(rows: readonly Row[], columns: Columns<Row>): string {
  return [...csvPieces(rows, columns)].join('')
}

const ROWS_AT_ONCE = 500
// Some spreadsheets also part cells at semicolons and tabs, after which a formula could start.
const ESCAPES = { escape_formulas: true, quoted_match: /[\r;\t]/ }

/** The same in pieces, for a table that is too long to hold twice. */
export function* csvPieces<Row>(rows: readonly Row[], columns: Columns<Row>): Generator<string> {
  const cells = Object.values(columns)
  yield stringify([Object.keys(columns)], ESCAPES)
  for (let start = 0; start < rows.length; start += ROWS_AT_ONCE) {
    const records = rows.slice(start, start + ROWS_AT_ONCE).map((row) => cells.map((cell) => tidy(cell(row))))
    yield stringify(records, ESCAPES)
  }
}

function tidy(cell: Cell): string | number | undefined {
  if (typeof cell === 'boolean') return Number(cell)
  return typeof cell === 'number' && !Number.isInteger(cell) ? Number(cell.toFixed(6)) : cell
}
