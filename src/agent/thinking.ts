// Anthropic signs a thinking block together with all that came before it, and refuses it after anything else. Leaving
// it out is allowed. Other providers' reasoning is bound to nothing, and some of them refuse a call without it.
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
