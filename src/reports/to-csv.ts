import { stringify } from 'csv-stringify/sync'

export type Cell = string | number | boolean | undefined

/** Each column's name, and how to get its cell from a row. */
export type Columns<Row> = Record<string, (row: Row) => Cell>

/** What is unknown is an empty cell. Text that a spreadsheet would run as a formula gets an apostrophe in front. */
export function toCsv<Row>(rows: readonly Row[], columns: Columns<Row>): string {
  const cells = Object.values(columns)
  return stringify([Object.keys(columns), ...rows.map((row) => cells.map((cell) => cell(row)))], {
    escape_formulas: true,
    quoted_match: /[\r;\t]/,
    cast: {
      boolean: (value) => (value ? '1' : '0'),
      number: (value) => ({ value: String(Number(value.toFixed(6))), escape_formulas: false }),
    },
  })
}
