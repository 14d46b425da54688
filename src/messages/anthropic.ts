import { type Fields, isFields, listOf } from '../support/fields.js'
import { contentFault, type MessageFormat, roleFault } from './message-format.js'

// New block types come with most releases of the API, so only those of another role or format are ruled out.
const BLOCK_TYPES = new Map<unknown, RegExp>([
  ['system', /^(text|tool_addition|tool_removal)$/],
  ['user', /^(?!tool_use$|(redacted_)?thinking$|image_url$|tool-)/],
  ['assistant', /^(?!tool_result$|image|tool-)/],
])

/** The messages of Anthropic's API. Its `system` parameter stands first in the array, with the role `system`. */
export const anthropic: MessageFormat = {
  name: 'anthropic',
  takesSystemAnywhere: false,
  takesUserAfterResult: true,
  takesAssistantFirst: false,
  takesRepeatedIds: false,

  callTools: (text, calls) => [
    {
      role: 'assistant',
      content: [
        ...(text.trim() ? [{ type: 'text', text }] : []),
        ...calls.map(({ id, name, args }) => ({ type: 'tool_use', id, name, input: args })),
      ],
    },
    {
      role: 'user',
      content: calls.map(({ id, result }) => ({ type: 'tool_result', tool_use_id: id, content: result })),
    },
  ],

  withResult(message, id, content) {
    const replace = (block: Fields): Fields =>
      block.type === 'tool_result' && block.tool_use_id === id ? { ...block, content } : block
    return Array.isArray(message.content) ? { ...message, content: message.content.map(replace) } : message
  },

  faultOf({ role, content, tool_calls, output_config }) {
    const types = BLOCK_TYPES.get(role)
    if (!types) return roleFault(role)
    if (tool_calls !== undefined) return 'has tool_calls, which belongs to the openai format'
    if (role === 'system' && output_config) return contentFault(content ?? '', types)
    const fault = contentFault(content, types)
    if (fault) return fault
    if (typeof content === 'string') return content.trim() || role === 'system' ? undefined : 'is empty'
    const blocks = listOf(content)
    if (blocks.length === 0) return 'is empty'
    if (blocks.some(({ type, text }) => type === 'text' && !String(text).trim())) return 'has an empty text block'
    const calls = blocks.filter(({ type }) => type === 'tool_use')
    if (calls.some(({ input }) => !isFields(input))) return 'has a call whose input is not an object'
    if (calls.some(({ id }) => !/^[\w-]*$/.test(String(id))))
      return 'has a call whose id has more than letters, digits, _ and -'
    const isLateResult = (block: Fields, index: number): boolean =>
      block.type === 'tool_result' && index > 0 && blocks[index - 1]?.type !== 'tool_result'
    return blocks.some(isLateResult) ? 'has other content before a tool result' : undefined
  },
}
