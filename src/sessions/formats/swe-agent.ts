import { type Fields, fieldsOf, listOf, stringOf } from '../../support/fields.js'
import { readChatMessages } from './chat-messages.js'
import type { Format } from './format.js'
import { withCommandAsCall } from './shell-steps.js'

export const sweAgent: Format = {
  name: 'SWE-agent',
  unit: 'value',
  recognises: (value) => historyOf(value).some((message) => 'role' in message),
  read(value, context) {
    const history = historyOf(value)
    const firstReply = history.findIndex((message) => message.role === 'assistant' && !message.is_demo)
    const isMini = 'trajectory_format' in fieldsOf(value)
    const messages = history.map((message, index) => {
      if (message.is_demo) return { role: 'system', content: message.content }
      if (message.role === 'assistant') return isMini ? withCommandAsCall(message) : withActionAsCall(message)
      // mini-swe-agent lets a person interrupt.
      if (String(fieldsOf(message.extra).interrupt_type).startsWith('User')) return message
      if (message.role !== 'user' || firstReply < 0 || index < firstReply) return message
      // Once the task is set no person speaks again: the rest is the environment's output.
      return { ...message, role: 'tool' }
    })
    return readChatMessages(messages, context)
  },
}

/** `trajectory` holds the same steps again. mini-swe-agent keeps its history in `messages`. */
function historyOf(value: unknown): Fields[] {
  const file = fieldsOf(value)
  if ('trajectory_format' in file) return listOf(file.messages)
  return 'trajectory' in file || 'environment' in file || 'info' in file ? listOf(file.history) : []
}

/** Without function calling, a reply is a thought followed by a command, and `action` repeats the command. */
function withActionAsCall(message: Fields): Fields {
  const command = stringOf(message.action)?.trim()
  if (!command || listOf(message.tool_calls).length > 0) return message
  const content = typeof message.thought === 'string' ? message.thought.trim() : message.content
  return { ...message, content, tool_calls: [{ name: 'shell', args: { command } }] }
}
