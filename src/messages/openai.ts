import { type Fields, fieldsOf, listOf, stringOf } from '../support/fields.js'
import { contentFault, type MessageFormat, type ProviderMessage, roleFault } from './message-format.js'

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

  withResult: (message, id, content) => (answeredBy(message) === id ? { ...message, content } : message),

  faultOf(message) {
    const { role, content, refusal, audio, tool_calls, function_call: older } = message
    const types = PART_TYPES.get(role)
    if (!types) return roleFault(role)
    if (role !== 'assistant') return contentFault(role === 'function' ? (content ?? '') : content, types)
    if (tool_calls && listOf(tool_calls).length === 0) return 'has tool_calls with no call in it'
    const calls = [...listOf(tool_calls), ...(older ? [{ function: older }] : [])]
    const isWhole = (call: Fields): boolean =>
      typeof (fieldsOf(call.function).arguments ?? fieldsOf(call.custom).input) === 'string'
    if (!calls.every(isWhole)) return 'has a call whose arguments are not a string'
    return contentFault(content ?? refusal ?? (audio || calls.length > 0 ? '' : undefined), types)
  },
}

function answeredBy({ role, name, tool_call_id }: ProviderMessage): string {
  return stringOf(role === 'function' ? name : tool_call_id) ?? ''
}
