import { argumentsOf, type Fields, fieldsOf, listOf, stringOf } from '../support/fields.js'
import { textOf } from './content.js'
import type { CallPart, MessageFormat } from './message-format.js'
import { contentFault, roleFault } from './message-format.js'

const PART_TYPES = new Map<unknown, RegExp>([
  ['system', /^text$/],
  ['developer', /^text$/],
  ['user', /^(text|image_url|input_audio|file)$/],
  ['assistant', /^(text|refusal)$/],
  ['tool', /^text$/],
])

/** The messages of OpenAI's chat completions. */
export const openai: MessageFormat = {
  name: 'openai',
  takesLaterSystem: true,
  takesAssistantFirst: true,
  takesRepeatedIds: true,

  say: (role, content) => ({ role, content }),

  callTools: (text, calls) => [
    {
      role: 'assistant',
      content: text,
      tool_calls: calls.map(({ id, name, args }) => ({
        id,
        type: 'function',
        function: { name, arguments: JSON.stringify(args) },
      })),
    },
    ...calls.map(({ id, result }) => ({ role: 'tool', tool_call_id: id, content: result })),
  ],

  partsOf({ role, content, refusal, tool_calls, tool_call_id }) {
    const text = typeof content === 'string' ? content : textOf(content ?? refusal)
    if (role === 'tool') return { role, text: '', calls: [], results: [{ id: stringOf(tool_call_id) ?? '', text }] }
    if (role === 'assistant') return { role, text, calls: listOf(tool_calls).map(callOf), results: [] }
    return { role: role === 'system' || role === 'developer' ? 'system' : 'user', text, calls: [], results: [] }
  },

  withResult: (message, id, content) => (message.tool_call_id === id ? { ...message, content } : message),

  faultOf({ role, content, refusal, tool_calls: calls }) {
    const types = PART_TYPES.get(role)
    if (!types) return roleFault(role)
    if (role !== 'assistant' || calls === undefined || calls === null) return contentFault(content ?? refusal, types)
    if (!Array.isArray(calls) || calls.length === 0) return 'has tool_calls with no call in it'
    const isWhole = (call: Fields): boolean =>
      typeof (fieldsOf(call.function).arguments ?? fieldsOf(call.custom).input) === 'string'
    if (!calls.map(fieldsOf).every(isWhole)) return 'has a call whose arguments are not a string'
    return contentFault(content ?? '', types)
  },
}

function callOf(call: Fields): CallPart {
  const { name, arguments: json, input } = fieldsOf(call.function ?? call.custom)
  return { id: stringOf(call.id) ?? '', name: stringOf(name) ?? '', args: argumentsOf(json) ?? input }
}
