import { MESSAGE_FORMATS } from '../../messages/formats.js'
import type { FormatName } from '../../messages/message-format.js'
import { writeMessages } from '../../messages/write-messages.js'
import { toTurns } from '../../turns/to-turns.js'
import type { ModelRequest } from '../model.js'

/** What follows the system prompt, as one provider takes it. */
export function conversationOf<Message>(
  { text, messages }: Pick<ModelRequest, 'text' | 'messages'>,
  format: FormatName,
): Message[] {
  if (!messages) return [{ role: 'user', content: text } as Message]
  const uncounted = toTurns(messages, () => 0)
  return writeMessages(MESSAGE_FORMATS[format], uncounted) as Message[]
}
