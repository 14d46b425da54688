// How each provider writes messages, and what it would reject in a single one.
import { type Fields, fieldsOf, isFields, listOf, stringOf } from '../support/fields.js'
import type { FormatName, MessageFormat, ProviderMessage } from './message-format.js'

// Compatible servers have parts of their own, such as video and thinking, so only those of another format are ruled out.
const ANY_PART = /^(?!tool[_-]|image$)/
const OPENAI_PARTS = new Map<unknown, RegExp>([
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
    const types = OPENAI_PARTS.get(role)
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

// New block types come with most releases of the API, so only those of another role or format are ruled out.
const ANTHROPIC_BLOCKS = new Map<unknown, RegExp>([
  ['system', /^(text|tool_addition|tool_removal)$/],
  ['user', /^(?!tool_use$|(redacted_)?thinking$|image_url$|tool-)/],
  ['assistant', /^(?!tool_result$|image|tool-)/],
])

/** The messages of Anthropic's API. Its `system` parameter stands first in the array, with the role `system`. */
const anthropic: MessageFormat = {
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
    const types = ANTHROPIC_BLOCKS.get(role)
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

const AI_SDK_PARTS = new Map<unknown, RegExp>([
  ['system', /^$/],
  ['user', /^(text|image|file)$/],
  ['assistant', /^(text|file|reasoning(-file)?|custom|tool-(call|result|approval-request))$/],
  ['tool', /^tool-(result|approval-response)$/],
])
const OUTPUT_TYPE = /^((error-)?(text|json)|content|execution-denied)$/

/** The Vercel AI SDK's `ModelMessage`. */
const aiSdk: MessageFormat = {
  name: 'ai-sdk',
  takesSystemAnywhere: true,
  takesUserAfterResult: false,
  takesAssistantFirst: true,
  takesRepeatedIds: true,

  callTools: (text, calls) => [
    {
      role: 'assistant',
      content: [
        ...(text ? [{ type: 'text', text }] : []),
        ...calls.map(({ id, name, args }) => ({ type: 'tool-call', toolCallId: id, toolName: name, input: args })),
      ],
    },
    {
      role: 'tool',
      content: calls.map(({ id, name, result }) => ({
        type: 'tool-result',
        toolCallId: id,
        toolName: name,
        output: { type: 'text', value: result },
      })),
    },
  ],

  withResult(message, id, value) {
    const replace = (part: Fields): Fields => {
      if (part.type !== 'tool-result' || part.toolCallId !== id) return part
      const type = String(fieldsOf(part.output).type)
      if (type === 'execution-denied') return { ...part, output: { type, reason: value } }
      return { ...part, output: { type: type.startsWith('error') ? 'error-text' : 'text', value } }
    }
    return Array.isArray(message.content) ? { ...message, content: message.content.map(replace) } : message
  },

  faultOf({ role, content }) {
    const types = AI_SDK_PARTS.get(role)
    if (!types) return roleFault(role)
    if (role === 'system' && typeof content !== 'string') return 'is a system message whose content is not a string'
    if (role === 'tool' && !Array.isArray(content)) return 'is a tool message whose content is not a list of parts'
    const isBare = ({ type, output }: Fields): boolean =>
      type === 'tool-result' && !OUTPUT_TYPE.test(String(fieldsOf(output).type))
    return (
      contentFault(content, types) ??
      (listOf(content).some(isBare) ? 'has a result whose output is not { type, value }' : undefined)
    )
  },
}

export const MESSAGE_FORMATS: Readonly<Record<FormatName, MessageFormat>> = { openai, anthropic, 'ai-sdk': aiSdk }

export function isFormatName(name: unknown): name is FormatName {
  return typeof name === 'string' && Object.hasOwn(MESSAGE_FORMATS, name)
}

function roleFault(role: unknown): string {
  return role === undefined ? 'has no role' : `has the unknown role ${JSON.stringify(role)}`
}

/** Content is a string, or a list of parts whose types match `types`. */
function contentFault(content: unknown, types: RegExp): string | undefined {
  if (typeof content === 'string') return undefined
  if (!Array.isArray(content)) return 'has content that is neither a string nor a list of parts'
  for (const part of content) {
    if (!isFields(part) || typeof part.type !== 'string') return 'has a part with no type'
    if (!types.test(part.type)) return `has a "${part.type}" part, which does not belong there`
    if (part.type === 'text' && typeof part.text !== 'string') return 'has a text part with no text'
  }
  return undefined
}
