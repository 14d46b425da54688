import type { MessageFormat, ProviderMessage } from '../messages/message-format.js'
import type { Exchange } from '../strategies/steady/exchange.js'
import type { Asking } from '../strategies/steady/planner.js'
import type { Quotation } from '../strategies/steady/quotation.js'
import { sum, unique } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { type Fields, listOf } from '../support/fields.js'
import { cutToTokens } from '../text/tokenizer.js'
import { stepQuery } from '../turns/timeline.js'
import { type Conversation, placeOf } from './conversation.js'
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

/** What is always kept passes the budget by itself. */
export class OverBudgetError extends InputError {
  constructor(
    readonly needed: number,
    readonly budget: number,
  ) {
    super(
      `The system prompt, the last human message and the newest call take ${needed} tokens, even with their results left out, and the budget is ${budget}. Raise the budget, or shorten them.`,
    )
  }
}

export interface History {
  system: readonly ProviderMessage[]
  systemTokens: number
  /** Those after the system prompt. */
  messages: readonly ProviderMessage[]
  readings: readonly Reading[]
  conversation: Conversation
}

export interface Request {
  messages: ProviderMessage[]
  /** The messages with which a start ends that later requests will share, the longest start first. */
  cacheAt: number[]
}

/** For the frames of the two messages that we add. */
export const RESERVED_TOKENS = 32
/** As in a replay. */
const QUERY_SHARE = 0.25
/** Messages that await a reply are all kept whole while they take no more of the room. */
const PENDING_SHARE = 0.5
const OPENING = '[Earlier turns were left out.]'

/** The planner's context for the history, as a provider's messages. */
export function planRequest(history: History, format: MessageFormat, budget: number): Request {
  const { system, systemTokens, messages, readings } = history
  const total = readings.reduce((tokens, reading) => tokens + reading.tokens, systemTokens)
  if (total <= budget) return { messages: [...system, ...messages], cacheAt: [system.length + messages.length - 1] }

  const conversation = withRoomForPending(history)
  const { next, planner } = conversation
  const pending = pendingTokens(readings, next)
  const question = questionOf(readings, conversation, budget)
  const room = Math.floor(budget - systemTokens - RESERVED_TOKENS - pending)
  const { digest, kept, recalled, needs = 0 } = planner.plan({ ...question, budget: Math.max(0, room) })
  if (needs > room) throw new OverBudgetError(Math.min(total, budget - room + needs), budget)

  const say = ({ blocks }: Quotation): ProviderMessage[] =>
    blocks.length > 0 ? [format.say('user', blocks.join(''))] : []
  const sent = keptMessages(format, history, kept, next)
  const body = [...sent.values()]
  const needsOpening = digest.blocks.length === 0 && body[0]?.role === 'assistant' && !format.takesAssistantFirst
  const head = [...system, ...(needsOpening ? [format.say('user', OPENING)] : say(digest))]
  // Words at the end would close the model's turn: one that it is to go on with, or one whose thinking it still needs.
  const isOpen = question.isStep && (conversation.thinks || messages.at(-1)?.role === 'assistant')
  const slot = isOpen ? [] : say(recalled)
  // The user speaks last, unless their message starts with results, which have to follow their calls.
  const last = slot.length === 0 || readings[next]?.results.length ? 0 : messages.length - next
  const stable = [...head, ...body.slice(0, body.length - last)]
  return {
    messages: [...stable, ...slot, ...body.slice(body.length - last)],
    cacheAt: unique([stable.length - 1, head.length - 1]),
  }
}

/** Where many messages await a reply, all before the last human one count as history, for this once. */
function withRoomForPending({ conversation, readings }: History): Conversation {
  const { next, turns, setting } = conversation
  const lastHuman = readings.findLastIndex(({ said }) => said?.role === 'user')
  if (lastHuman <= next || pendingTokens(readings, next) <= setting.capacity * PENDING_SHARE) return conversation
  const fork = conversation.fork(turns.length)
  fork.closeBefore(readings, lastHuman)
  return fork
}

/** The results in the first of them are charged to the turn before. */
function pendingTokens(readings: readonly Reading[], next: number): number {
  return sum(readings.slice(next).map(({ said, tokens }, at) => (at === 0 && next > 0 ? (said?.tokens ?? 0) : tokens)))
}

function questionOf(readings: readonly Reading[], conversation: Conversation, budget: number): Omit<Asking, 'budget'> {
  const { next, turns, request, setting } = conversation
  const said = readings.slice(next).flatMap(({ said }) => (said?.role === 'user' ? [said.content] : []))
  const last = turns.at(-1)
  const query = said.length > 0 || !last ? said.join('\n') : stepQuery(request, last)
  return {
    query: cutToTokens(query, Math.floor(budget * QUERY_SHARE), setting.countTokens),
    isStep: said.length === 0,
  }
}
