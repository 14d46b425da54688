import TextTable from 'cli-table3'
import { plainLine, plainText } from '../../text/plain-text.js'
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
  if (typeof block === 'string') return plainLine(block)
  if ('lines' in block) return block.lines.map(plainLine).join('\n')
  if ('rows' in block) return block.rows.length > 0 ? tableText(block) : ''
  if ('heading' in block) return `== ${plainLine(block.heading)} ==`
  if ('notes' in block) return block.notes.map((note) => `Note: ${plainLine(note)}`).join('\n')
  if ('lead' in block) return hanging(`${plainLine(block.lead)}\n${toText(block.indented, '\n')}`.trimEnd(), 2)
  const width = Math.max(...block.fields.map(([name]) => `${name}: `.length))
  return block.fields
    .map(([name, value]) => hanging(`${plainLine(name)}:`.padEnd(width) + blockText(value), width))
    .join('\n')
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
  table.push(...(head ? [head.map(plainText)] : []), ...rows.map((row) => row.map(plainLine)))
  return table.toString().replace(/ +$/gm, '') + (footnote ? `\n${plainLine(footnote)}` : '')
}
