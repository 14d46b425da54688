import { readChatMessages, roleOf } from './chat-messages.js'
import { argumentsOf, type Fields, fieldsOf, listOf, stringOf } from './fields.js'
import type { Format } from './format.js'

export const shareGpt: Format = {
  name: 'ShareGPT',
  unit: 'value',
  recognises(value) {
    const { id, conversations, messages } = fieldsOf(value)
    const isEmpty =
      id !== undefined && messages === undefined && Array.isArray(conversations) && conversations.length === 0
    return isEmpty || turnsOf(value).some((turn) => 'from' in turn || 'role' in turn)
  },
  read(value, context) {
    const { id, system, system_prompt } = fieldsOf(value)
    const head = { id: stringOf(id), system: stringOf(system, system_prompt) }
    return readChatMessages(turnsOf(value).map(asChatMessage), context, head)
  },
}

function turnsOf(value: unknown): Fields[] {
  const { conversations, conversation, items, messages } = fieldsOf(value)
  return messages === undefined ? listOf(conversations ?? conversation ?? items) : []
}

function asChatMessage(turn: Fields): Fields {
  const from = stringOf(turn.from, turn.role)
  const content = turn.value ?? turn.content ?? turn.text
  if (from === 'function_call' || from === 'tool_call') {
    const calls = listOf([argumentsOf(content)].flat())
    return calls.length > 0 ? { role: 'assistant', tool_calls: calls } : { role: 'assistant', content }
  }
  // Any other name is that of a person.
  if (from !== undefined && !roleOf(from)) return { role: 'user', name: from, content }
  return { ...turn, role: from, content }
}
