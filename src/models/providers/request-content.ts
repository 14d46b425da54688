import { MESSAGE_FORMATS } from '../../messages/formats.js'
import type { FormatName } from '../../messages/message-format.js'
import { toTurns } from '../../turns/to-turns.js'
import { writeMessages } from '../../turns/write-messages.js'
import type { ModelRequest } from '../model.js'
import type { Delta } from './completion.js'

const REASONING_PART = /think|reason|thought/

/** Reads content in any shape that servers send: a string, a typed part, or a list of either, at any depth. */
export function readContent(content: unknown): Required<Delta> {
  if (typeof content === 'string' || typeof content === 'number') return { text: String(content), reasoning: '' }
  if (Array.isArray(content)) {
    const parts = content.map(readContent)
    return { text: parts.map(({ text }) => text).join(''), reasoning: parts.map(({ reasoning }) => reasoning).join('') }
  }
  if (!content || typeof content !== 'object') return { text: '', reasoning: '' }
  const part: Record<string, unknown> = { ...content }
  const inner = readContent(part.text ?? part.thinking ?? part.reasoning ?? part.content ?? part.value)
  const isReasoning = REASONING_PART.test(String(part.type)) || Boolean(part.thought ?? part.thinking ?? part.reasoning)
  return isReasoning ? { text: '', reasoning: inner.reasoning + inner.text } : inner
}

/** What follows the system prompt, as one provider takes it. */
export function conversationOf<Message>(
  { text, messages }: Pick<ModelRequest, 'text' | 'messages'>,
  format: FormatName,
): Message[] {
  if (!messages) return [{ role: 'user', content: text } as Message]
  const uncounted = toTurns(messages, () => 0)
  return writeMessages(MESSAGE_FORMATS[format], uncounted) as Message[]
}
