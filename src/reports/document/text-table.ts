import Table from 'cli-table3'
import { plainText } from '../../text/plain-text.js'

const NO_LINES = Object.fromEntries(
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid'
    .split(' ')
    .map((part) => [part, '']),
)

/** Columns with no lines between them. The first `textColumns` align left, and the rest right. */
export function textTable(head: readonly string[], rows: readonly (readonly string[])[], textColumns = 1): string {
  const table = new Table({
    chars: { ...NO_LINES, middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
    colAligns: head.map((_, index) => (index < textColumns ? 'left' : 'right')),
  })
  table.push(...[head, ...rows].map((row) => row.map(plainText)))
  return table.toString().replace(/ +$/gm, '')
}
