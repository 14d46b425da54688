import TextTable from 'cli-table3'
import { plainText } from '../../text/plain-text.js'
import type { Block, Document, Table } from './document.js'

const NO_LINES = Object.fromEntries(
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid'
    .split(' ')
    .map((part) => [part, '']),
)

/** For a terminal or an assertion's message. */
export function toText(document: Document, gap = '\n\n'): string {
  return plainText(document.flatMap((block) => (block && blockText(block)) || []).join(gap))
}

function blockText(block: Block): string {
  if (typeof block === 'string') return block
  if ('rows' in block) return block.rows.length > 0 ? tableText(block) : ''
  if ('heading' in block) return `== ${block.heading} ==`
  if ('notes' in block) return block.notes.map((note) => `Note: ${note}`).join('\n')
  if ('lead' in block) return hanging(`${block.lead}\n${toText(block.indented, '\n')}`.trimEnd(), 2)
  const width = Math.max(...block.fields.map(([name]) => `${name}: `.length))
  return block.fields.map(([name, value]) => hanging(`${name}:`.padEnd(width) + blockText(value), width)).join('\n')
}

/** Indents every line but the first. */
function hanging(text: string, width: number): string {
  return text.replaceAll('\n', `\n${' '.repeat(width)}`)
}

/** Columns with no lines between them. Words align left, and figures right. */
function tableText({ head, rows, textColumns = 1, footnote }: Table): string {
  const table = new TextTable({
    chars: { ...NO_LINES, middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
    colAligns: rows[0]?.map((_, index) => (index < textColumns ? 'left' : 'right')),
  })
  table.push(...(head ? [head, ...rows] : rows).map((row) => row.map(plainText)))
  return table.toString().replace(/ +$/gm, '') + (footnote ? `\n${footnote}` : '')
}
