import { type Fields, fieldsOf, listOf } from '../support/fields.js'
import { contentFault, type MessageFormat, roleFault } from './message-format.js'

const PART_TYPES = new Map<unknown, RegExp>([
  ['system', /^$/],
  ['user', /^(text|image|file)$/],
  ['assistant', /^(text|file|reasoning(-file)?|custom|tool-(call|result|approval-request))$/],
  ['tool', /^tool-(result|approval-response)$/],
])
const OUTPUT_TYPE = /^((error-)?(text|json)|content|execution-denied)$/

/** The Vercel AI SDK's `ModelMessage`. */
export const aiSdk: MessageFormat = {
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
    const types = PART_TYPES.get(role)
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
