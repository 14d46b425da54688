import { argumentsOf, type Fields, fieldsOf, listOf, stringOf } from '../support/fields.js'
import { textOf } from './content.js'
import type { CallPart, MessageFormat, ProviderMessage } from './message-format.js'
import { contentFault, roleFault } from './message-format.js'

// Compatible servers have parts of their own, such as video and thinking, so only those of another format are ruled out.
const ANY_PART = /^(?!tool[_-]|image$)/
const PART_TYPES = new Map<unknown, RegExp>([
  ['system', /^text$/],
  ['developer', /^text$/],
  ['user', ANY_PART],
  ['assistant', ANY_PART],
  ['tool', ANY_PART],
  ['function', /^text$/],
])

/** The messages of OpenAI's chat completions. */
export const openai: MessageFormat = {
  name: 'openai',
  takesSystemAnywhere: true,
  takesUserAfterResult: false,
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

  partsOf(message) {
    const { role, content, refusal, audio } = message
    const text = typeof content === 'string' ? content : textOf(content ?? refusal ?? (audio ? '[audio]' : ''))
    if (role === 'tool' || role === 'function')
      return { role: 'tool', text: '', calls: [], results: [{ id: answeredBy(message), text }] }
    if (role === 'assistant') return { role, text, calls: callsIn(message).map(callOf), results: [] }
    return { role: role === 'system' || role === 'developer' ? 'system' : 'user', text, calls: [], results: [] }
  },

  withResult: (message, id, content) => (answeredBy(message) === id ? { ...message, content } : message),

  faultOf(message) {
    const { role, content, refusal, audio, tool_calls } = message
    const types = PART_TYPES.get(role)
    if (!types) return roleFault(role)
    if (role !== 'assistant') return contentFault(role === 'function' ? (content ?? '') : content, types)
    if (tool_calls && listOf(tool_calls).length === 0) return 'has tool_calls with no call in it'
    const calls = callsIn(message)
    const isWhole = (call: Fields): boolean =>
      typeof (fieldsOf(call.function).arguments ?? fieldsOf(call.custom).input) === 'string'
    if (!calls.every(isWhole)) return 'has a call whose arguments are not a string'
    return contentFault(content ?? refusal ?? (audio || calls.length > 0 ? '' : undefined), types)
  },
}

/** The older `function_call` has no id, and is answered by its name. */
function callsIn({ tool_calls, function_call: older }: ProviderMessage): Fields[] {
  return [...listOf(tool_calls), ...(older ? [{ id: fieldsOf(older).name, function: older }] : [])]
}

function answeredBy({ role, name, tool_call_id }: ProviderMessage): string {
  return stringOf(role === 'function' ? name : tool_call_id) ?? ''
}

function callOf(call: Fields): CallPart {
  const { name, arguments: json, input } = fieldsOf(call.function ?? call.custom)
  return { id: stringOf(call.id) ?? '', name: stringOf(name) ?? '', args: argumentsOf(json) ?? input }
}
