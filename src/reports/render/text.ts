import TextTable from 'cli-table3'
import { plainLine, plainText } from '../../text/plain-text.js'
import { blocksOf, type Document, type DocumentBlock, type Phrase, type Table, wordsOf } from './document.js'

const NO_LINES = Object.fromEntries(
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid'
    .split(' ')
    .map((part) => [part, '']),
)

/** For a terminal or an assertion's message. */
export function toText(document: Document, gap = '\n\n'): string {
  return plainText(blocksOf(document).map(blockText).filter(Boolean).join(gap))
}

function blockText(block: DocumentBlock): string {
  if (typeof block === 'string' || 'text' in block) return line(block)
  if ('verdict' in block) return line(block.verdict)
  if ('lines' in block) return block.lines.map(line).join('\n')
  if ('list' in block) return block.list.map((item) => `- ${line(item)}`).join('\n')
  if ('notes' in block) return block.notes.map((note) => `Note: ${line(note)}`).join('\n')
  if ('rows' in block) return tableText(block)
  if ('section' in block) return toText([`== ${block.section} ==`, block.caption, ...block.body])
  if ('lead' in block) return hanging(`${line(block.lead)}\n${toText(block.indented, '\n')}`.trimEnd(), 2)
  if ('quote' in block) {
    const lines = block.quote.split(/\r?\n/).map(line)
    return hanging(`${block.title ? `${line(block.title)}: ` : ''}${lines.join('\n')}`, 2)
  }
  if (!('fields' in block)) return ''
  const width = Math.max(...block.fields.map(([name]) => `${name}: `.length))
  return block.fields
    .map(([name, value]) => hanging(`${line(name)}:`.padEnd(width) + blockText(value), width))
    .join('\n')
}

function line(phrase: Phrase): string {
  return plainLine(wordsOf(phrase))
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
  table.push(...(head ? [head.map((cell) => plainText(wordsOf(cell, '\n')))] : []), ...rows.map((row) => row.map(line)))
  return table.toString().replace(/ +$/gm, '') + (footnote ? `\n${plainLine(footnote)}` : '')
}
