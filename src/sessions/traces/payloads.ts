import { textOf } from '../../messages/content.js'
import { standardBlocks } from '../../messages/dialects.js'
import { type Fields, fieldsOf, isFields, listOf, stringOf } from '../../support/fields.js'
import { argumentsOf, parseJson } from '../../support/json.js'

// A tracer keeps a call's input and output in the shape that the framework or the provider gave them.

export interface TracedRequest {
  system: string
  messages: Fields[]
  /** The response, or the conversation, whose history the server kept. */
  previous?: string
  conversation?: string
}

/** Stands for text that a tracer hid, or follows text that it cut. */
export const WITHHELD = /^__REDACTED__$|\[TRUNCATED:|^<truncated due to size/
/** What masks put in place of text. One such message among others may be a secret that the agent never saw. */
export const MASKED = /^\W*(redacted|hidden|(fully )?masked( due to .*)?)\W*$/i

/** Langfuse's downloads write text as JSON, even text that is JSON already. */
function decoded(payload: unknown): unknown {
  return typeof payload === 'string' && payload[0] === '"' ? (parseJson(payload) ?? payload) : payload
}

/** Absent where the input is hidden, cut, or holds no messages. */
export function requestOf(input: unknown): TracedRequest | undefined {
  const value = argumentsOf(decoded(input))
  const body = fieldsOf(value)
  if ('kwargs' in body && !('lc' in body)) return requestOf(body.kwargs) ?? requestOf([body.args].flat()[0])
  const isMessage = 'role' in body || 'lc' in body
  const given =
    isFields(value) && !isMessage
      ? (body.messages ?? body.input ?? body.contents ?? body.prompt ?? body.prompts)
      : value
  const listed = argumentsOf(given)
  // LangChain has a list for each prompt of a batch.
  const messages: unknown[] = Array.isArray(listed) ? (Array.isArray(listed[0]) ? listed[0] : listed) : [listed]
  const [only] = messages
  // JSON that did not parse was cut short, or is Python's own spelling.
  if (
    messages.length === 1 &&
    typeof only === 'string' &&
    !/^\s*(\[\s*)*\{\s*["']|^(\[?\w+\()?role=/.test(only) &&
    only.trim()
  )
    messages[0] = { role: 'user', content: only }
  if (messages.length === 0 || !messages.every(isFields)) return undefined
  const config = fieldsOf(body.config)
  const system = [body, config].map(
    (one) => one.system ?? one.instructions ?? one.system_instruction ?? one.systemInstruction,
  )
  return {
    system: systemTextOf(system.find(Boolean)),
    messages,
    previous: stringOf(body.previous_response_id),
    conversation: stringOf(body.conversation, fieldsOf(body.conversation).id),
  }
}

export function systemTextOf(system: unknown): string {
  const value = argumentsOf(system)
  const parts = fieldsOf(value).parts ?? (listOf(value).length > 0 ? value : system)
  return textOf(standardBlocks(parts))
}

/** The messages, or the items, of the reply. Of several choices it is the first. */
export function replyOf(payload: unknown): Fields[] {
  const output = decoded(payload)
  const value = argumentsOf(output)
  if (value === undefined || value === null || value === '') return []
  if (Array.isArray(value)) {
    const list = listOf(value.flat())
    if (list.some((one) => 'toolCallId' in one)) return replyOf({ toolCalls: list })
    if (list.some((one) => /^(text|tool_use|thinking)$/.test(String(one.type)))) return replyOf({ content: list })
    if (list.some((one) => REPLY_FIELDS.some((name) => name in one))) return list.flatMap(replyOf)
  }
  const body = fieldsOf(value)
  if (typeof body.role === 'string' || 'lc' in body || ITEM.test(String(body.type))) return [body]
  const [choice] = [body.generations ?? body.choices ?? body.candidates].flat(2)
  const inner = choice ?? body.message ?? body.output ?? body.outputs ?? body.messages ?? body.completion
  if (inner) return replyOf(inner)
  if (isFields(body.content)) return replyOf(body.content)
  const calls = listOf(body.toolCalls).map((call) => ({ ...call, type: 'tool-call' }))
  if (body.tool_calls) return [{ ...body, role: 'assistant' }]
  if ('content' in body || 'text' in body || calls.length > 0) {
    return [{ role: 'assistant', content: [body.content ?? body.text, ...calls] }]
  }
  // What is left is the reply's own text, which may be JSON.
  const isEmpty = typeof value === 'object' && Object.values(value).every((field) => ![field].flat(2).some(Boolean))
  return isEmpty ? [] : [{ role: 'assistant', content: typeof output === 'string' ? output : JSON.stringify(output) }]
}

const REPLY_FIELDS = ['role', 'lc', 'type', 'choices', 'message', 'output']
const ITEM = /^(ai|message|reasoning|compaction|\w+_call)$/

export function responseIdOf(output: unknown): string | undefined {
  const { id, object } = fieldsOf(argumentsOf(output))
  return object === 'response' ? stringOf(id) : undefined
}
