import { groupHistoryIntoTurns } from '../core/index.js'
import { ChatReader } from '../sessions/formats/chat-messages.js'
import { withHarnessRoles } from '../sessions/formats/harness-roles.js'
import type { Message, ToolCall } from '../sessions/session.js'
import { memoize, unique } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { fieldsOf, listOf } from '../support/fields.js'
import { firstFew } from '../support/wording.js'
import type { CountTokens } from '../text/tokenizer.js'
import {
  type Item,
  renderCall,
  renderDay,
  renderMessage,
  renderResult,
  type Turn,
  type TurnMessage,
  type TurnToolCall,
} from './turn.js'

/** A message as an agent has it, with no need of ids. */
export type PlainMessage = Omit<Message, 'id' | 'toolCalls'> & { toolCalls?: Omit<ToolCall, 'id'>[] }

/** A message of OpenAI, Anthropic, Gemini, Bedrock or the AI SDK. */
export type ProviderMessage = { role: string } | { type: string }

const ROLES = new Set<unknown>(['user', 'assistant', 'system'])
const PROVIDER_FIELDS = ['tool_calls', 'function_call', 'toolInvocations', 'parts']
const WANTED = 'Give { role, content, toolCalls?: [{ name, args, result }] } with text for content and result'

/** Converts providers' messages, and throws where a part of one would be lost. */
function toPlainMessages(messages: readonly (PlainMessage | ProviderMessage)[]): readonly PlainMessage[] {
  if (messages.every(isPlain)) return messages
  const reader = new ChatReader()
  for (const message of withHarnessRoles(messages.map(fieldsOf))) reader.add(message)
  const { records, parts } = reader.unread
  const unknown = unique([...records.map((type) => String(type ?? 'untyped')), ...parts])
  if (unknown.length === 0) return reader.conversation.toDraft().messages
  throw new InputError(`toTurns does not understand a part of these messages (${firstFew(unknown)}). ${WANTED}.`)
}

function isPlain(message: unknown): message is PlainMessage {
  const fields = fieldsOf(message)
  if (!ROLES.has(fields.role) || typeof fields.content !== 'string') return false
  if (PROVIDER_FIELDS.some((name) => fields[name])) return false
  return listOf(fields.toolCalls).every(
    ({ name, result }) => typeof name === 'string' && typeof (result ?? '') === 'string',
  )
}

/**
 * Groups messages into turns, and renders and counts each message and tool call once.
 * Providers' messages are converted; pass a tool's result together with its call.
 * To go on from earlier turns, pass the last of them as `previous`.
 */
export function toTurns<Given extends ProviderMessage>(
  given: readonly (PlainMessage | Given)[],
  countTokens: CountTokens,
  previous?: Turn,
): Turn[] {
  const messages = toPlainMessages(given)
  const dateLineOf = memoize((day: string) => `[${renderDay(day)}]\n`)
  const turns: Turn[] = []
  let index = previous ? previous.index + 1 : 0
  let position = (previous?.items.at(-1)?.position ?? -1) + 1
  let open: { messages: TurnMessage[]; calls: TurnToolCall[] } = { messages: [], calls: [] }

  const nextItem = (text: string, at: string | undefined): Item => ({
    turn: index,
    createdAt: String(position).padStart(10, '0'),
    position: position++,
    text,
    tokens: countTokens(text),
    dateLine: at ? dateLineOf(at.slice(0, 10)) : undefined,
  })

  for (const [place, message] of messages.entries()) {
    const { role, content, at, toolCalls = [] } = message
    // Spreads come last: V8 gives an object that starts with one a shape of its own, and every read of it is then slow.
    open.messages.push({ role, content, ...nextItem(renderMessage(message), at) })
    for (const { name, args, result } of toolCalls) {
      const callText = renderCall({ name, args })
      open.calls.push({ tool: name, args, result, callText, ...nextItem(callText + renderResult(result), at) })
    }
    if (role !== 'assistant' && place < messages.length - 1) continue
    // One turn at a time, since the core searches all the turns that it is given for each call.
    const items = [...open.messages, ...open.calls].sort((a, b) => a.position - b.position)
    for (const turn of groupHistoryIntoTurns(open.messages, open.calls)) turns.push({ index: index++, items, ...turn })
    open = { messages: [], calls: [] }
  }
  return turns
}
