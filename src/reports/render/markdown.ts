import { plainText } from '../../text/plain-text.js'
import { blocksOf, type Document, type DocumentBlock, type Phrase, type Table, wordsOf } from './document.js'
import { toText } from './text.js'

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '|': '&#124;' }

// GitHub finds mentions, references, addresses and emoji after it has undone escapes, so these are split instead.
const LINKED_BY_GITHUB = /@|#(?=\d)|\bGH-(?=\d)|:(?=\/\/|[\w+-]+:)|\bwww(?=\.)/gi
const WORD_JOINER = '\u2060'

/** For a pull request or a job's summary. */
export function toMarkdown(document: Document): string {
  return blocksOf(document).map(blockMarkdown).filter(Boolean).join('\n\n')
}

function blockMarkdown(block: DocumentBlock): string {
  if (typeof block === 'string' || 'text' in block) return inert(block)
  if ('verdict' in block) return `## ${inert(block.verdict)}`
  if ('lines' in block) return block.lines.map(inert).join('\\\n')
  if ('list' in block) return block.list.map((item) => `- ${inert(item)}`).join('\n')
  if ('notes' in block) return blockMarkdown({ list: block.notes.map((note) => `Note: ${note}`) })
  if ('rows' in block) return tableMarkdown(block)
  if ('section' in block) return `### ${inert(block.section)}\n\n${toMarkdown([block.caption, ...block.body])}`
  // Markdown has nothing better for the rest than the terminal's lines.
  return blockMarkdown({ lines: toText([block]).split('\n') })
}

function tableMarkdown({ rows, head = rows[0]?.map(() => '') ?? [], textColumns = 1, footnote }: Table): string {
  const rule = head.map((_, index) => (index < textColumns ? '---' : '---:'))
  const lines = [head, rule, ...rows].map((cells) => `| ${cells.map(inert).join(' | ')} |`)
  return lines.join('\n') + (footnote ? `\n\n${inert(footnote)}` : '')
}

/** One line that shows as it is written. */
function inert(phrase: Phrase): string {
  return plainText(wordsOf(phrase))
    .replace(/\s+/g, ' ')
    .replace(LINKED_BY_GITHUB, `$&${WORD_JOINER}`)
    .replace(/[\\`*_[\]~$]/g, '\\$&')
    .replace(/[&<>|]/g, (character) => ENTITIES[character] ?? character)
}
