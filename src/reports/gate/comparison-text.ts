import type { Comparison } from '../../gate/verdict/comparison.js'
import { armName } from '../../text/figures.js'
import { plainText } from '../../text/plain-text.js'
import { textTable } from '../document/text-table.js'
import { type Block, details, overview, title } from './outline.js'

/** For a terminal or an assertion's message. The verdict comes last, where the eye is when the output ends. */
export function comparisonText(comparison: Comparison): string {
  return blocksText([
    ...overview(comparison),
    ...comparison.arms.flatMap((arm) => {
      const blocks = details(arm)
      return blocks.length > 0 ? [`== ${armName(arm)}: ${arm.verdict} ==`, ...blocks] : []
    }),
    comparison.caveats.map((note) => `Note: ${note}`).join('\n'),
    `${title(comparison)}. ${comparison.reason}`,
  ])
}

export function blocksText(blocks: readonly Block[]): string {
  const texts = blocks.map((block) =>
    typeof block === 'string' ? block : textTable(block.head, block.rows, block.textColumns),
  )
  return plainText(texts.filter(Boolean).join('\n\n'))
}
