import type { MessageFormat, ProviderMessage } from '../messages/message-format.js'
import { type Fields, listOf } from '../sessions/formats/parts/fields.js'
import type { Exchange } from '../strategies/steady/exchange.js'
import { placeOf } from './conversation.js'
import { type Reading, resultIdOf } from './reading.js'

/** What of one message is sent. */
interface Share {
  /** Its own words, as against its results. */
  words: boolean
  shortened: [callId: string, text: string][]
}

const LEFT_OUT = '[left out]'

/**
 * The messages of the kept exchanges and all from `pendingFrom` on, by their index. Each is the caller's own object,
 * unless a result is shortened or a part of it belongs to a turn that is left out.
 */
export function keptMessages(
  format: MessageFormat,
  { messages, readings }: { messages: readonly ProviderMessage[]; readings: readonly Reading[] },
  kept: readonly Exchange[],
  pendingFrom: number,
): Map<number, ProviderMessage> {
  const shares = new Map<number, Share>()
  const shareOf = (index: number): Share => {
    const share = shares.get(index) ?? { words: false, shortened: [] }
    shares.set(index, share)
    return share
  }
  for (const { message, calls } of kept) {
    const { index, until = index + 1 } = placeOf(message)
    shareOf(index).words = true
    for (let answer = index + 1; answer < until; answer++) shareOf(answer)
    for (const { call, shortened } of calls) {
      const { index: holder, callId = '' } = placeOf(call)
      if (shortened !== undefined) shareOf(holder).shortened.push([callId, shortened])
    }
  }
  for (let index = pendingFrom; index < messages.length; index++) shareOf(index).words = true

  const sent = new Map<number, ProviderMessage>()
  const called = new Set<string>()
  for (const [index, { words, shortened }] of shares) {
    let message = messages[index] ?? {}
    const { said, calls = [], results = [] } = readings[index] ?? {}
    for (const { id } of calls) called.add(id)
    for (const [id, text] of shortened) message = format.withResult(message, id, text)
    // A result with no call anywhere is the caller's fault, and stays for the check to name.
    const isStranded = (id: string): boolean => !called.has(id) && wasCalled(id, readings, index)
    if ((said && !words) || results.some(({ id }) => isStranded(id))) {
      message = withParts(message, (part, id = resultIdOf(part)) =>
        id === undefined ? words || !said : !isStranded(id),
      )
    }
    sent.set(index, message)
  }
  return sent
}

function wasCalled(id: string, readings: readonly Reading[], before: number): boolean {
  for (let index = before; index >= 0; index--) if (readings[index]?.calls.some((call) => call.id === id)) return true
  return false
}

function withParts(message: ProviderMessage, stays: (part: Fields) => boolean): ProviderMessage {
  if (!Array.isArray(message.content)) return message
  const content = listOf(message.content).filter((part) => stays(part))
  return { ...message, content: content.length > 0 ? content : [{ type: 'text', text: LEFT_OUT }] }
}
