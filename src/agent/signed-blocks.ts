// The blocks that Anthropic signs, and that a request cannot move about at will: thinking and compactions.
// A thinking block is signed together with all that came before it, and refused after anything else. Leaving it out is
// allowed. Other providers' reasoning is bound to nothing, and some of them refuse a call without it.
import type { ProviderMessage } from '../messages/message-format.js'
import { type Fields, fieldsOf, listOf } from '../support/fields.js'

/** Where it stands in Anthropic's messages and the AI SDK's, in OpenRouter's, and in LiteLLM's. */
const HOLDERS = ['content', 'reasoning_details', 'thinking_blocks']

export function hasSignedThinking(message: ProviderMessage): boolean {
  return HOLDERS.some((key) => listOf(message[key]).some(isSigned))
}

/** A reply as it can follow another start than it was written after. Citations go too: they point to sources by place. */
export function forChangedPrefix(reply: ProviderMessage): ProviderMessage {
  let result = reply
  for (const key of HOLDERS) {
    const blocks = listOf(reply[key])
    if (!blocks.some((block) => isSigned(block) || hasCitations(block))) continue
    const left = blocks.filter((block) => !isSigned(block)).map(withoutCitations)
    const { [key]: _, ...others } = result
    result = left.length > 0 || key === 'content' ? { ...others, [key]: left } : others
  }
  return result
}

function isSigned({ type, signature, format, providerOptions }: Fields): boolean {
  if (type === 'redacted_thinking') return true
  if (type === 'thinking') return Boolean(signature)
  if (String(type).startsWith('reasoning.')) return String(format).startsWith('anthropic')
  if (type !== 'reasoning') return false
  // Bedrock and Vertex have their own keys.
  const options = Object.values(fieldsOf(providerOptions)).map(fieldsOf)
  return options.some((one) => one.signature || one.redactedData || listOf(one.reasoning_details).some(isSigned))
}

function hasCitations({ citations }: Fields): boolean {
  return listOf(citations).length > 0
}

function withoutCitations(block: Fields): Fields {
  const { citations: _, ...others } = block
  return hasCitations(block) ? others : block
}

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
