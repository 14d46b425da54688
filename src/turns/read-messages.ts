import type { CallPart, Parts, ProviderMessage } from '../messages/message-format.js'
import { partsOf } from '../messages/parts.js'
import type { Role } from '../sessions/session.js'
import { renderCall, renderMessage, renderResult } from './turn.js'

interface ReadCall extends CallPart {
  result?: string
}

/** A message as `toTurns` takes it. Its items are the message itself and then each of its calls. */
export interface ReadMessage {
  role: Role
  content: string
  toolCalls: ReadCall[]
}

/**
 * Reads an array, with each result joined to its call. Leading system messages are read like any other.
 * A result whose call is missing becomes a `system` message, so that no text is lost.
 */
export function readMessages(messages: readonly ProviderMessage[]): ReadMessage[] {
  return joinParts(messages.map(partsOf))
}

export function joinParts(parts: readonly Parts[]): ReadMessage[] {
  const read: ReadMessage[] = []
  const open = new Map<string, ReadCall>()
  for (const { role, text, calls, results } of parts) {
    const toolCalls: ReadCall[] = calls.map((call) => ({ ...call }))
    for (const call of toolCalls) open.set(call.id, call)
    for (const result of results) {
      const call = open.get(result.id)
      open.delete(result.id)
      if (call) call.result = result.text
      else read.push({ role: 'system', content: result.text, toolCalls: [] })
    }
    if (role !== 'tool' || text) read.push({ role: role === 'tool' ? 'system' : role, content: text, toolCalls })
  }
  return read
}

/** The text that is counted and searched, one block for each item, as in any other context. */
export function renderMessages(messages: readonly ProviderMessage[]): string[] {
  return readMessages(messages).flatMap(renderRead)
}

export function renderRead(message: ReadMessage): string[] {
  return [renderMessage(message), ...message.toolCalls.map((call) => renderCall(call) + renderResult(call.result))]
}
