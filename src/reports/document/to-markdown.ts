import { plainText } from '../../text/plain-text.js'
import type { Block, Document, Table } from './document.js'

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '|': '&#124;' }

// GitHub finds mentions, references, addresses and emoji after it has undone escapes, so these are split instead.
const LINKED_BY_GITHUB = /@|#(?=\d)|\bGH-(?=\d)|:(?=\/\/|[\w+-]+:)|\bwww(?=\.)/gi
const WORD_JOINER = '\u2060'

/** For a pull request or a job's summary. */
export function toMarkdown(document: Document): string {
  return document.flatMap((block) => (block && blockMarkdown(block)) || []).join('\n\n')
}

function blockMarkdown(block: Block): string {
  if (typeof block === 'string') return inert(block)
  if ('rows' in block) return block.rows.length > 0 ? tableMarkdown(block) : ''
  if ('lines' in block) return block.lines.map(inert).join('\\\n')
  if ('heading' in block) return `${'#'.repeat(block.level ?? 3)} ${inert(block.heading)}`
  if ('notes' in block) return block.notes.map((note) => `- Note: ${inert(note)}`).join('\n')
  if ('lead' in block) return toMarkdown([{ heading: block.lead }, ...block.indented])
  return toMarkdown(
    block.fields.flatMap(([name, value]) => (typeof value === 'string' ? `${name}: ${value}` : [`${name}:`, value])),
  )
}

function tableMarkdown({ rows, head = rows[0]?.map(() => '') ?? [], textColumns = 1, footnote }: Table): string {
  const rule = head.map((_, index) => (index < textColumns ? '---' : '---:'))
  const lines = [head, rule, ...rows].map((cells) => `| ${cells.map(inert).join(' | ')} |`)
  return lines.join('\n') + (footnote ? `\n\n${inert(footnote)}` : '')
}

/** One line that shows as it is written. */
function inert(text: string): string {
  return plainText(text)
    .replace(/\s+/g, ' ')
    .replace(LINKED_BY_GITHUB, `$&${WORD_JOINER}`)
    .replace(/[\\`*_[\]~$]/g, '\\$&')
    .replace(/[&<>|]/g, (character) => ENTITIES[character] ?? character)
}
