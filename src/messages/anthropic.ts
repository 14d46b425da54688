import { type Fields, fieldsOf, isFields, listOf, stringOf } from '../support/fields.js'
import { blocksOf, isResult, resultTextOf, textOf } from './content.js'
import type { MessageFormat, Parts } from './message-format.js'
import { contentFault, roleFault } from './message-format.js'

// New block types come with most releases of the API, so only those of another role or format are ruled out.
const BLOCK_TYPES = new Map<unknown, RegExp>([
  ['system', /^(text|tool_addition|tool_removal)$/],
  ['user', /^(?!tool_use$|(redacted_)?thinking$|image_url$|tool-)/],
  ['assistant', /^(?!tool_result$|image|tool-)/],
])

const isCall = ({ type }: Fields): boolean => typeof type === 'string' && type.endsWith('tool_use')

/** The messages of Anthropic's API. Its `system` parameter stands first in the array, with the role `system`. */
export const anthropic: MessageFormat = {
  name: 'anthropic',
  takesSystemAnywhere: false,
  takesUserAfterResult: true,
  takesAssistantFirst: false,
  takesRepeatedIds: false,

  say: (role, content) => ({ role, content }),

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

  partsOf({ role: given, content }): Parts {
    const role = given === 'assistant' || given === 'system' ? given : 'user'
    if (typeof content === 'string') return { role, text: content, calls: [], results: [] }
    const blocks = blocksOf(content)
    // A block with no plain text is read as JSON, of which a cache mark is no part.
    const text = textOf(blocks.map(({ cache_control: _, ...block }) => block))
    const results = blocks.filter(isResult).map(({ tool_use_id, content: value, status }) => ({
      id: stringOf(tool_use_id) ?? '',
      text: typeof value === 'string' ? value : resultTextOf(value),
      isInterim: status === 'running',
    }))
    const calls = blocks.filter(isCall).map(({ id, name, input, type, caller }) => ({
      id: stringOf(id) ?? '',
      name: stringOf(name) ?? '',
      args: input,
      byProvider: type !== 'tool_use',
      parentId: stringOf(fieldsOf(caller).tool_id),
    }))
    return { role: role === 'user' && results.length > 0 && !text ? 'tool' : role, text, calls, results }
  },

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
