import { type Fields, fieldsOf, isFields, listOf, stringOf } from '../support/fields.js'
import { argumentsOf } from '../support/json.js'
import { type ContentCall, callsOf, isResult, resultTextOf, textOf } from './content.js'
import { standardBlocks } from './dialects.js'
import type { Parts, Role } from './message-format.js'

// One parser serves all providers, since no field means one thing to one of them and another thing to another.

const APPROVAL = 'tool-approval-response'

export interface ParsedMessage {
  /** Absent where the role is none that we know. */
  role?: Role | 'tool'
  /** Its content in order, as Anthropic's blocks. A tool's message is one `tool_result`. */
  blocks: Fields[]
  /** The calls that stand beside the content, as OpenAI's do. */
  calls: ContentCall[]
}

export function parseMessage(message: Fields): ParsedMessage {
  const role = roleOf(message.role)
  const content = contentOf(message)
  const blocks = standardBlocks(content)
  // What a tool says is data in any shape, unless its parts name the calls that they are about.
  const id = stringOf(message.tool_call_id, message.toolCallId, [message.tool_call_ids].flat()[0])
  const hasNoOutput = !id && Array.isArray(content) && content.every((part) => fieldsOf(part).type === APPROVAL)
  if (role === 'tool' && !blocks.some(isResult) && !hasNoOutput) {
    return { role, blocks: [{ type: 'tool_result', tool_use_id: id, name: message.name, content }], calls: [] }
  }
  // LangChain repeats beside the content the calls that are in it.
  const inContent = new Set(callsOf(blocks).map(({ id }) => id))
  return { role, blocks, calls: callsBeside(message).filter(({ id }) => id === undefined || !inContent.has(id)) }
}

/** What a message holds, with no regard to order. Plain text stays exactly as it is. */
export function partsOf(message: Fields): Parts {
  const { role = 'user', blocks, calls } = parseMessage(message)
  const isPlain = role !== 'tool' && typeof message.content === 'string'
  // A block with no plain text is read as JSON, of which a cache mark is no part.
  const text = isPlain ? String(message.content) : textOf(blocks.map(({ cache_control: _, ...block }) => block))
  const ofType = (wanted: string): Fields[] => listOf(message.content).filter(({ type }) => type === wanted)
  const requests = new Map(ofType('tool-approval-request').map((request) => [request.toolCallId, request.approvalId]))
  const inContent = blocks.flatMap((block) =>
    callsOf(block).map((call) => ({
      ...call,
      args: block.input,
      byProvider: block.type !== 'tool_use',
      parentId: stringOf(fieldsOf(block.caller).tool_id),
      approvalId: stringOf(requests.get(call.id)),
    })),
  )
  // The older `function_call` has no id, and is answered by its name.
  const idOf = (id: unknown, name: unknown): string =>
    stringOf(id, (message.function_call || message.role === 'function') && name) ?? ''
  const results = blocks.filter(isResult).map(({ tool_use_id, name, content, status }) => ({
    id: idOf(tool_use_id, name),
    text: typeof content === 'string' ? content : resultTextOf(content),
    isInterim: status === 'running',
  }))
  return {
    role: role === 'user' && results.length > 0 && !text ? 'tool' : role,
    text: text || (message.audio ? '[audio]' : ''),
    calls: [...inContent, ...calls].map((call) => ({ ...call, id: idOf(call.id, call.name), name: call.name ?? '' })),
    results,
    approvals: ofType(APPROVAL).map(({ approvalId }) => String(approvalId)),
  }
}

const LANGCHAIN_TYPE = /^(human|ai|system|tool|function|chat)(?:Message(?:Chunk)?)?$/i

/** LangChain names a message's role by its type or its class, and may keep its fields in `kwargs` or `data`. */
export function fromLangChain(message: Fields): Fields {
  if ('role' in message) return message
  const [, role] = LANGCHAIN_TYPE.exec(String('lc' in message ? [message.id].flat().at(-1) : message.type)) ?? []
  return role ? { role, ...fieldsOf(message.kwargs ?? message.data ?? message) } : message
}

const ROLES = [
  ['user', /^(user|human)$/i],
  ['assistant', /^(assistant|ai|model|bot|gpt|chatgpt|bard|bing)$/i],
  ['system', /^(system|developer)$/i],
  ['tool', /^(tool|function|ipython|observation|(tool|function)[_-]?(response|result))$/i],
] as const

export function roleOf(name: unknown): ParsedMessage['role'] {
  return ROLES.find(([, spellings]) => spellings.test(stringOf(name) ?? ''))?.[0]
}

/** The AI SDK's messages for the screen have `parts`, or in older versions `toolInvocations`, beside a copy of the text. */
export function contentOf(message: Fields): unknown {
  const { content, refusal, parts, text, toolInvocations } = message
  if (callsOf(standardBlocks(parts)).length > 0) return parts
  const said = content || (refusal ?? parts ?? text ?? content)
  const invoked = [...listOf(toolInvocations), ...ourCallsOf(message)]
  if (invoked.length === 0) return said
  return [said, ...invoked.map((toolInvocation) => ({ type: 'tool-invocation', toolInvocation }))]
}

/** So that messages of ours can stand among a provider's. `toolCalls` in any other shape is not read. */
function ourCallsOf({ toolCalls }: Fields): Fields[] {
  const calls = listOf(toolCalls)
  const isOurs = (call: Fields): boolean =>
    typeof call.name === 'string' &&
    ('args' in call || Object.keys(call).every((key) => /^(id|name|result)$/.test(key)))
  if (!calls.every(isOurs)) return []
  return calls.map(({ id, name, args, result }, index) => ({ toolCallId: id ?? index, toolName: name, args, result }))
}

function callsBeside(message: Fields): ContentCall[] {
  return listOf(writtenCallsOf(message)).map((call) => {
    const target = fieldsOf(call.function ?? call.custom ?? call)
    const args = argumentsOf(target.arguments) ?? target.input ?? target.args ?? target.parameters
    return { id: stringOf(call.id), name: stringOf(target.name), args }
  })
}

/** LangChain may have them only in `additional_kwargs`. */
function writtenCallsOf(message: Fields): unknown[] {
  const written = ({ tool_calls, function_call }: Fields): unknown[] =>
    [argumentsOf(tool_calls), function_call].flat().filter(isFilled)
  const own = written(message)
  return own.length > 0 ? own : written(fieldsOf(message.additional_kwargs))
}

/** In the name of a field or a part. */
export const OF_A_TOOL = /tool|function|call|invocation|result|observation/i

const READ = /^(tool_calls|function_call|toolInvocations|tool_call_ids?|toolCallId)$/
/** They describe tools, or repeat what is read elsewhere. */
const HARMLESS = /^(tools|functions|tool_choice|tool_?name|tool_call_chunks|.*(id|count|status))$/i
const LABELS = /^(role|id|name|speaker|type|at|timestamp|created_?at|status|model|usage|extra|metadata)$|reason|think/i

/** The names of a message's fields that seem to hold calls, results or its text, and are not read. */
export function unreadFieldsOf(message: Fields): string[] {
  const calls = writtenCallsOf(message)
  const isEmpty = calls.length === 0 && (contentOf(message) ?? null) === null
  const unread = Object.keys(message).filter((name) => {
    if (!isFilled(message[name]) || READ.test(name) || HARMLESS.test(name)) return false
    if (name === 'toolCalls') return ourCallsOf(message).length === 0
    return OF_A_TOOL.test(name) || (isEmpty && !LABELS.test(name))
  })
  const nested = calls.length > 0 ? {} : fieldsOf(message.additional_kwargs)
  return [
    ...unread,
    ...Object.keys(nested).filter((name) => OF_A_TOOL.test(name) && isFilled(nested[name])),
    ...calls.filter((call) => !isReadableCall(call)).map(() => 'tool_calls'),
  ]
}

/** It has a name, and its arguments are where they are looked for, or nowhere. */
function isReadableCall(call: unknown): boolean {
  const { function: named, custom } = fieldsOf(call)
  const target = fieldsOf(named ?? custom ?? call)
  const hasArguments = ['arguments', 'input', 'args', 'parameters'].some((field) => field in target)
  const hasOther = Object.entries(target).some(([field, value]) => isFilled(value) && !LABELS.test(field))
  return typeof target.name === 'string' && (hasArguments || !hasOther)
}

function isFilled(value: unknown): boolean {
  if (typeof value === 'string' || Array.isArray(value)) return value.length > 0
  return isFields(value) && Object.keys(value).length > 0
}
