import { type ModelMessage, pruneMessages } from 'ai'
import type { FunctionContext } from 'bothways'

export const format = 'ai-sdk'

/** The AI SDK's `pruneMessages`, as in `prepareStep`. It knows no budget, so the oldest exchanges then go. */
export default function (messages: ModelMessage[], { budget, countTokens }: FunctionContext): ModelMessage[] {
  const kept = pruneMessages({ messages, toolCalls: 'before-last-6-messages' })
  const first = kept[0]?.role === 'system' ? 1 : 0
  const pending = kept.length - kept.findLastIndex(({ role }) => role !== 'tool')
  const mustGo = (): boolean => countTokens(kept) > budget || kept[first]?.role === 'tool'
  while (kept.length > first + pending && mustGo()) kept.splice(first, 1)
  return kept
}
