import { blocksOf, isResult, resultTextOf } from './content.js'
import type { Conversation, Details } from './conversation.js'
import { stringOf } from './fields.js'

/** Gives each result block to its call. */
export function addResults(conversation: Conversation, content: unknown, { at }: Details): void {
  for (const block of blocksOf(content).filter(isResult)) {
    const to = { id: stringOf(block.tool_use_id), name: stringOf(block.name) }
    conversation.answer(to, resultTextOf(block.content), { at })
  }
}
