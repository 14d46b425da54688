import type { CallPart, MessageFormat, Parts, ProviderMessage } from '../messages/message-format.js'
import type { Role } from '../sessions/session.js'
import { renderCall, renderMessage, renderResult } from './turn.js'

export interface ReadCall extends CallPart {
  result?: string
  /** The index in the array of the message that holds the result. */
  resultIndex?: number
}

/** A message as `toTurns` takes it. Its items are the message itself and then each of its calls. */
export interface ReadMessage {
  role: Role
  content: string
  toolCalls: ReadCall[]
  /** Its index in the array. */
  index: number
}

/**
 * Reads an array from `start` on, with each result joined to its call. Leading system messages are read like any other.
 * A result whose call is missing becomes a `system` message, so that no text is lost.
 */
export function readMessages(format: MessageFormat, messages: readonly ProviderMessage[], start = 0): ReadMessage[] {
  return joinParts(
    messages.slice(start).map((message) => format.partsOf(message)),
    start,
  )
}

export function joinParts(parts: readonly Parts[], start = 0): ReadMessage[] {
  const read: ReadMessage[] = []
  const open = new Map<string, ReadCall>()
  for (const [offset, { role, text, calls, results }] of parts.entries()) {
    const index = start + offset
    const toolCalls: ReadCall[] = calls.map((call) => ({ ...call }))
    for (const call of toolCalls) open.set(call.id, call)
    for (const result of results) {
      const call = open.get(result.id)
      open.delete(result.id)
      if (call) Object.assign(call, { result: result.text, resultIndex: index })
      else read.push({ role: 'system', content: result.text, toolCalls: [], index })
    }
    if (role !== 'tool' || text) read.push({ role: role === 'tool' ? 'system' : role, content: text, toolCalls, index })
  }
  return read
}

/** The text that is counted and searched, one block for each item, as in any other context. */
export function renderMessages(format: MessageFormat, messages: readonly ProviderMessage[]): string[] {
  return readMessages(format, messages).flatMap(renderRead)
}

export function renderRead(message: ReadMessage): string[] {
  return [renderMessage(message), ...message.toolCalls.map((call) => renderCall(call) + renderResult(call.result))]
}
