// The formats that are a list of a provider's messages in some wrapping.
import { textOf } from '../../messages/content.js'
import { roleOf } from '../../messages/parts.js'
import { type Fields, fieldsOf, listOf, stringOf } from '../../support/fields.js'
import { argumentsOf } from '../../support/json.js'
import { readChatMessages } from './chat-messages.js'
import { type Draft, type Format, HISTORY_ON_SERVER, type ImportContext } from './format.js'
import { readOwnFormat } from './own-format.js'
import { hasShellSteps, withCommandAsCall } from './shell-steps.js'

/** A request body, alone or in a line of a batch or a log. */
export const chatRequest: Format = {
  name: 'chat request',
  unit: 'value',
  recognises(value) {
    const body = bodyOf(value)
    const messages = listOf(body.messages)
    if (messages.length === 0 || messages.some((message) => 'toolCalls' in message)) return false
    if (body !== value || messages.some(hasProviderMarks)) return true
    if ('version' in body || 'probes' in body || 'compactions' in body) return false
    if (hasShellSteps(messages)) return true
    const opensWithPrompt = messages[0]?.role === 'system' && !messages.some((message) => 'id' in message)
    return 'model' in body || 'tools' in body || Array.isArray(body.system) || opensWithPrompt
  },
  read(value, context) {
    const { id, custom_id, response } = fieldsOf(value)
    const body = bodyOf(value)
    const reply = [listOf(fieldsOf(response).choices)[0]?.message ?? response].filter(isMessage)
    const head = { id: stringOf(id, custom_id), system: textOf(body.system) }
    return readChatMessages([body.messages, reply].flat(), context, head)
  },
}

/** The body of a request to OpenAI's Responses API, with its response where that was logged beside it. */
export const responsesRequest: Format = {
  name: 'Responses request',
  unit: 'value',
  recognises(value) {
    const body = bodyOf(value)
    const isPrompt = typeof body.input === 'string' && 'model' in body && !String(body.model).includes('embed')
    const isItem = (item: Fields): boolean => isMessage(item) || 'call_id' in item || item.type === 'item_reference'
    return !('messages' in body) && (isPrompt || listOf(body.input).some(isItem))
  },
  read(value, context) {
    const { id, custom_id, response } = fieldsOf(value)
    const { input, instructions, previous_response_id, conversation } = bodyOf(value)
    if (previous_response_id || conversation || listOf(input).some(({ type }) => type === 'item_reference')) {
      context.warn(`its earlier history is on the server, so only a part is read. ${HISTORY_ON_SERVER}.`)
    }
    const items = Array.isArray(input) ? input : [{ role: 'user', content: input }]
    const head = { id: stringOf(id, custom_id), system: textOf(instructions) }
    return readChatMessages([...items, ...listOf(fieldsOf(response).output)], context, head)
  },
}

export const tauBench: Format = {
  name: 'tau-bench',
  unit: 'value',
  recognises: (value) => Array.isArray(fieldsOf(value).traj),
  read(value, context) {
    const { task_id, trial, traj } = fieldsOf(value)
    const task = stringOf(task_id)
    const id = task && `task-${task}-trial-${stringOf(trial) ?? 0}`
    return readChatMessages([traj].flat(), context, { id })
  },
}

/** One of several conversations, each a bare array. */
export const messageArray: Format = {
  name: 'chat messages',
  unit: 'value',
  recognises: (value) => Array.isArray(value) && value.some(isMessage),
  read: (value, context) => readBareMessages([value].flat(), context),
}

/** One conversation: a bare array, or a message a line. */
export const messageLines: Format = {
  name: 'chat messages',
  unit: 'file',
  recognises: isMessage,
  read: readBareMessages,
}

function readBareMessages(records: unknown[], context: ImportContext): Draft {
  const messages = listOf(records)
  const has = (field: string) => messages.some((message) => field in message)
  const areForeign = has('timestamp') || has('created_at') || messages.some(hasProviderMarks) || hasShellSteps(messages)
  const areOurs = has('toolCalls') || ((has('id') || has('at')) && !areForeign)
  return areOurs ? readOwnFormat({ messages: records }, context.file, context.warn) : readChatMessages(records, context)
}

function bodyOf(value: unknown): Fields {
  const outer = fieldsOf(value)
  return 'messages' in outer ? outer : fieldsOf(outer.body ?? outer.params ?? outer.request ?? outer)
}

function isMessage(value: unknown): boolean {
  const message = fieldsOf(value)
  const hasBody = ['content', 'parts', 'tool_calls', 'function_call', 'toolCalls'].some((field) => field in message)
  return typeof message.role === 'string' && hasBody && !('messages' in message)
}

function hasProviderMarks(message: Fields): boolean {
  const hasProviderRole = ['tool', 'function', 'developer'].includes(stringOf(message.role) ?? '')
  const hasBlocks = message.content === null || Array.isArray(message.content)
  const hasField = ['tool_calls', 'function_call', 'parts', 'toolInvocations', 'call_id', 'callId'].some(
    (field) => field in message,
  )
  return hasProviderRole || hasBlocks || hasField
}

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
  const content = turn.value ?? turn.content ?? turn.text ?? turn.value
  if (from === 'function_call' || from === 'tool_call') {
    const calls = listOf([argumentsOf(content)].flat())
    return calls.length > 0 ? { role: 'assistant', tool_calls: calls } : { role: 'assistant', content }
  }
  // Any other name is that of a person.
  if (from !== undefined && !roleOf(from)) return { role: 'user', name: from, content }
  return { ...turn, role: from, content }
}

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
