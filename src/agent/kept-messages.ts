import { type MessageFormat, type ProviderMessage, say } from '../messages/message-format.js'
import type { Exchange } from '../strategies/steady/exchange.js'
import { type Fields, listOf, stringOf } from '../support/fields.js'
import { type Conversation, placeOf } from './conversation.js'
import { LEFT_OUT, type MessageReading } from './reading.js'
import { forChangedPrefix } from './signed-blocks.js'

interface Source {
  messages: readonly ProviderMessage[]
  readings: readonly MessageReading[]
  conversation: Conversation
}

/** What of one message is sent. */
interface Share {
  words: boolean
  /** Those in a user's message belong to the turn before its words. */
  results: boolean
  shortened: [callId: string, text: string][]
}

/**
 * The messages of the kept exchanges and those that await a reply, by their index. Each is the caller's own object,
 * unless a result is shortened or a part has to go. `intact` are the replies whose prefix has not changed.
 */
export function keptMessages(
  format: MessageFormat,
  source: Source,
  kept: readonly Exchange[],
  intact: ReadonlySet<number>,
): Map<number, ProviderMessage> {
  const shares = sharesOf(source, kept)
  const broken = brokenCalls(source, shares)
  const sent = new Map<number, ProviderMessage>()
  for (const [index, { words, results, shortened }] of shares) {
    const given = source.messages[index] ?? {}
    const said = source.readings[index]?.said
    let message = said?.role === 'assistant' && !intact.has(index) ? forChangedPrefix(given) : given
    for (const [id, text] of shortened) message = format.withResult(message, id, text)
    const parts = listOf(message.content)
    const left = parts.filter((part) => {
      const id = callIdOf(part)
      return id === undefined ? words || !said : results && !broken.has(id)
    })
    if (left.length < parts.length) message = { ...message, content: left }
    const isEmptied = left.length === 0 && listOf(given.content).length > 0 && Array.isArray(message.content)
    if (!isEmptied) sent.set(index, message)
    else if (said?.role === 'assistant') sent.set(index, { ...message, content: [{ type: 'text', text: LEFT_OUT }] })
  }
  return sent
}

function sharesOf({ messages, conversation }: Source, kept: readonly Exchange[]): Map<number, Share> {
  const shares = new Map<number, Share>()
  const shareOf = (index: number): Share => {
    const share = shares.get(index) ?? { words: false, results: false, shortened: [] }
    shares.set(index, share)
    return share
  }
  for (const { message, calls } of kept) {
    const { index, until = index } = placeOf(message)
    shareOf(index).words = true
    for (let own = index; own < until; own++) shareOf(own).results = true
    for (const { call, shortened } of calls) {
      const { index: holder, callId = '' } = placeOf(call)
      if (shortened !== undefined) shareOf(holder).shortened.push([callId, shortened])
    }
  }
  for (let index = conversation.next; index < messages.length; index++)
    Object.assign(shareOf(index), { words: true, results: true })
  return shares
}

/** The ids of the calls that run over several turns, not all of which are sent, and of their approvals. They go whole. */
function brokenCalls({ readings, conversation }: Source, shares: ReadonlyMap<number, Share>): Set<string> {
  const called = new Map<string, MessageReading['calls'][number]>()
  const unfinished = new Set<string>()
  const broken = new Set<string>()
  // A result with no call anywhere is the caller's fault, and stays for the check to name.
  const isLeftOut = (id: string): boolean =>
    !called.has(id) && readings.some(({ calls }) => calls.some((call) => call.id === id))
  for (const [index, share] of shares) {
    if (!share.results) continue
    const { calls = [], results = [] } = readings[index] ?? {}
    for (const call of calls) {
      called.set(call.id, call)
      if (call.byProvider) unfinished.add(call.id)
    }
    for (const { id, isInterim } of results) {
      if (isInterim) unfinished.add(id)
      else unfinished.delete(id)
      if (isLeftOut(id)) broken.add(id)
    }
  }
  for (const id of unfinished) if (!conversation.steps.at(-1)?.open.has(id)) broken.add(id)
  for (const { id, parentId, approvalId } of called.values()) {
    if (parentId !== undefined && (broken.has(parentId) || isLeftOut(parentId))) broken.add(id)
    if (approvalId !== undefined && broken.has(id)) broken.add(approvalId)
  }
  return broken
}

/** Of a call, a result or an approval. */
function callIdOf({ type, id, tool_use_id, toolCallId, approvalId }: Fields): string | undefined {
  return String(type).includes('tool') ? stringOf(tool_use_id, toolCallId, approvalId, id) : undefined
}

/** The note that has to stand in a gap between two messages, where a provider would not let them meet. */
export function noteBetween(
  format: MessageFormat,
  before: ProviderMessage | undefined,
  after: ProviderMessage,
): ProviderMessage[] {
  const from = before?.role ?? (format.takesAssistantFirst ? 'user' : 'assistant')
  // The AI SDK's messages may be going to Anthropic.
  const placesSystem = format.name !== 'openai'
  if (after.role === 'assistant' || (after.role === 'system' && placesSystem))
    return from === 'assistant' ? [say('user', LEFT_OUT)] : []
  const endsUsersTurn = from === 'tool' || from === 'function' || (from === 'system' && placesSystem)
  return after.role === 'user' && endsUsersTurn ? [say('assistant', LEFT_OUT)] : []
}
