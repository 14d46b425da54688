import type { MessageFormat, ProviderMessage } from '../messages/message-format.js'
import type { Asking } from '../strategies/steady/planner.js'
import type { Quotation } from '../strategies/steady/quotation.js'
import { sum, unique } from '../support/collections.js'
import { cutToTokens } from '../tokens/cut-to-tokens.js'
import { stepQuery } from '../turns/timeline.js'
import type { Conversation } from './conversation.js'
import { keptMessages } from './kept-messages.js'
import { OverBudgetError } from './over-budget-error.js'
import type { Reading } from './reading.js'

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
