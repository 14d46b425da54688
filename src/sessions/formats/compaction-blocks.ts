import { blocksOf } from './content.js'
import type { Conversation } from './conversation.js'
import { type Fields, stringOf } from './fields.js'

/**
 * Anthropic's API compacts within a reply: a `compaction` block stands for all that comes before it. This records each
 * one, and hands `add` the content between them.
 */
export function addAroundCompactions(
  conversation: Conversation,
  content: unknown,
  add: (part: unknown, isLast: boolean) => void,
): void {
  const blocks = blocksOf(content)
  if (!blocks.some(isCompaction)) {
    add(content, true)
    return
  }
  let part: Fields[] = []
  for (const block of blocks) {
    if (!isCompaction(block)) part.push(block)
    // With neither, the compaction failed and the server ignores it.
    else if (block.content || block.encrypted_content) {
      add(part, false)
      part = []
      conversation.compact(stringOf(block.content))
    }
  }
  add(part, true)
}

function isCompaction(block: Fields): boolean {
  return block.type === 'compaction'
}
