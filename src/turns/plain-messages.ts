import { toConversation } from '../sessions/formats/chat/chat-messages.js'
import { fieldsOf, listOf } from '../sessions/formats/parts/fields.js'
import type { Message, ToolCall } from '../sessions/session.js'
import { InputError } from '../support/errors.js'

/** A message as an agent has it, with no need of ids. */
export type PlainMessage = Omit<Message, 'id' | 'toolCalls'> & { toolCalls?: Omit<ToolCall, 'id'>[] }

/** A message of OpenAI, Anthropic, Gemini, Bedrock or the AI SDK. */
export type ProviderMessage = { role: string } | { type: string }

const ROLES = new Set<unknown>(['user', 'assistant', 'system'])
const PROVIDER_FIELDS = ['tool_calls', 'function_call', 'toolInvocations', 'parts']
const WANTED = 'Give { role, content, toolCalls?: [{ name, args, result }] } with text for content and result'

/** Converts providers' messages, and throws where a part of one would be lost. */
export function toPlainMessages(messages: readonly (PlainMessage | ProviderMessage)[]): readonly PlainMessage[] {
  if (messages.every(isPlain)) return messages
  const warn = (problem: string): never => {
    throw new InputError(
      `toTurns cannot take these messages: it ${problem.split('. ')[0]?.replace(/\.$/, '')}. ${WANTED}.`,
    )
  }
  return toConversation(messages.flatMap(withCallsAsBlocks), { file: 'toTurns', warn }).toDraft().messages
}

function isPlain(message: unknown): message is PlainMessage {
  const fields = fieldsOf(message)
  if (!ROLES.has(fields.role) || typeof fields.content !== 'string') return false
  if (PROVIDER_FIELDS.some((name) => fields[name])) return false
  return listOf(fields.toolCalls).every(
    ({ name, result }) => typeof name === 'string' && typeof (result ?? '') === 'string',
  )
}

/** So that messages of ours can stand among a provider's. Calls in any other shape are left to be refused. */
function withCallsAsBlocks(message: unknown): unknown {
  const { toolCalls, ...fields } = fieldsOf(message)
  const calls = listOf(toolCalls)
  if (calls.length === 0 || !calls.every(({ name }) => typeof name === 'string')) return message
  const toolInvocations = calls.map(({ name, args, result }, index) => ({
    toolCallId: `${index}`,
    toolName: name,
    args,
    result,
  }))
  return { ...fields, toolInvocations }
}
