import type { ProviderMessage } from '../messages/message-format.js'
import { type Fields, fieldsOf, listOf } from '../support/fields.js'

interface Split {
  /** The messages that the compaction stands for. */
  compacted: readonly ProviderMessage[]
  /** The compaction as a message of its own, if there is one. */
  compaction: ProviderMessage[]
  /** All that follows it. */
  messages: readonly ProviderMessage[]
}

/**
 * Anthropic ignores all that comes before the last summary that it wrote, and refuses anything before a signed one.
 * So that block opens a trimmed request, ahead of the digest, and the history starts after it.
 */
export function splitAtCompaction(messages: readonly ProviderMessage[]): Split {
  const at = messages.findLastIndex(compactionIn)
  const holder = messages[at]
  if (!holder) return { compacted: [], compaction: [], messages }
  const blocks = listOf(holder.content)
  const end = blocks.findLastIndex(isCompaction) + 1
  const rest = end < blocks.length ? [{ ...holder, content: blocks.slice(end) }] : []
  return {
    compacted: messages.slice(0, at),
    compaction: [{ role: holder.role, content: blocks.slice(end - 1, end) }],
    messages: [...rest, ...messages.slice(at + 1)],
  }
}

export function compactionIn({ content }: ProviderMessage): Fields | undefined {
  return listOf(content).findLast(isCompaction)
}

/** One with no content has failed, and changes nothing. The AI SDK has it as a marked text. */
function isCompaction({ type, content, providerOptions }: Fields): boolean {
  return type === 'compaction' ? Boolean(content) : fieldsOf(fieldsOf(providerOptions).anthropic).type === 'compaction'
}
