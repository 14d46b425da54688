import type { Comparison } from '../../gate/verdict/comparison.js'
import { armName } from '../../text/figures.js'
import { plainText } from '../../text/plain-text.js'
import { type Block, details, overview, title } from './outline.js'

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '|': '&#124;' }

// GitHub finds mentions, references, addresses and emoji after it has undone escapes, so these are split instead.
const LINKED_BY_GITHUB = /@|#(?=\d)|\bGH-(?=\d)|:(?=\/\/|[\w+-]+:)|\bwww(?=\.)/gi
const WORD_JOINER = '\u2060'

/** For a pull request or a job's summary. */
export function comparisonMarkdown(comparison: Comparison): string {
  const parts = [
    `## ${title(comparison)}`,
    ...[`Why: ${comparison.reason}`, ...overview(comparison)].map(blockMarkdown),
    ...comparison.arms.flatMap((arm) => {
      const blocks = details(arm).map(blockMarkdown)
      return blocks.length > 0 ? [`### ${inert(armName(arm))}: ${arm.verdict}`, ...blocks] : []
    }),
    comparison.caveats.map((note) => `- Note: ${inert(note)}`).join('\n'),
  ]
  return `${parts.filter(Boolean).join('\n\n')}\n`
}

function blockMarkdown(block: Block): string {
  if (typeof block === 'string') return inert(block)
  const rule = block.head.map((_, index) => (index < block.textColumns ? '---' : '---:'))
  return [block.head, rule, ...block.rows].map((cells) => `| ${cells.map(inert).join(' | ')} |`).join('\n')
}

/** One line that shows as it is written. */
function inert(text: string): string {
  return plainText(text)
    .replace(/\s+/g, ' ')
    .replace(LINKED_BY_GITHUB, `$&${WORD_JOINER}`)
    .replace(/[\\`*_[\]~$]/g, '\\$&')
    .replace(/[&<>|]/g, (character) => ENTITIES[character] ?? character)
}
