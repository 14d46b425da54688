import { InputError } from '../src/support/errors.js'

export function table(head: readonly string[], rows: readonly string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')
}

/** The page, with the table in place of the one that has the same first heading. */
export function withTable(page: string, table: string): string {
  const start = table.slice(0, table.indexOf('|', 1) + 1)
  const blocks = page.trimEnd().split('\n\n')
  const place = blocks.findIndex((block) => block.startsWith(start))
  if (place < 0) throw new InputError(`The page has no table that starts "${start}".`)
  return `${blocks.with(place, table).join('\n\n')}\n`
}
