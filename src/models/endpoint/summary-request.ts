import type { Summarize } from '../../core/summarise-turns.js'
import type { MessageFormat, ProviderMessage } from '../../messages/message-format.js'
import { readMessages, renderRead } from '../../turns/read-messages.js'
import type { ModelRequest } from '../model.js'

export interface SummaryRequest extends Pick<ModelRequest, 'system' | 'text' | 'messages'> {
  maxTokens?: number
  /** What the extractive summarizer is asked instead. It fills any allowance, and takes instructions for history. */
  standIn?: Parameters<Summarize>[0]
  /** A refusal could end the program that asks, so it is answered even for a context that could be done without. */
  essential?: boolean
}

/** A lone user message is an ordinary request, and so shares its cache entry with one. */
export function toSummaryRequest(
  format: MessageFormat,
  array: readonly ProviderMessage[],
  maxTokens?: number,
): SummaryRequest {
  const read = readMessages(format, array)
  const firstSpoken = read.findIndex(({ role }) => role !== 'system')
  const instructions = read.splice(0, Math.max(0, firstSpoken))
  const system = instructions.map(({ content }) => content).join('\n\n')
  if (read.length === 1 && read[0]?.role !== 'assistant') return { system, text: read[0]?.content ?? '', maxTokens }
  // Ids are left out: a framework may draw them at random, and no reply would then be found in the cache.
  const messages = read.map(({ role, content, toolCalls }) => ({
    role,
    content,
    toolCalls: toolCalls.map(({ name, args, result }) => ({ name, args, result })),
  }))
  return { system, text: read.flatMap(renderRead).join(''), messages, maxTokens }
}
