import { type MessageFormat, type ProviderMessage, say } from '../messages/message-format.js'
import type { Asking, Plan } from '../strategies/steady/planner.js'
import type { Quotation } from '../strategies/steady/quotation.js'
import { sum } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { cutToTokens } from '../text/tokenizer.js'
import { stepQuery } from '../turns/timeline.js'
import type { Conversation } from './conversation.js'
import { keptMessages, noteBetween } from './kept-messages.js'
import type { MessageReading } from './reading.js'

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
  /** Those that the provider has replaced with a compaction. */
  compacted: readonly ProviderMessage[]
  /** What opens every request: the system prompt and that compaction. */
  head: readonly ProviderMessage[]
  /** Those after the head. */
  messages: readonly ProviderMessage[]
  readings: readonly MessageReading[]
  conversation: Conversation
  /** Of the head and all after it. */
  tokens: number
  /** What the budget leaves for all after the head. It may be less than nothing. */
  room: number
}

export interface PlannedRequest {
  messages: ProviderMessage[]
  /** The messages with which a start ends that later requests will share, the longest start first. */
  cacheAt: number[]
}

/** As in a replay. */
const QUERY_SHARE = 0.25
/** Messages that await a reply are all kept whole while they take no more of the room. */
const PENDING_SHARE = 0.5

/** The planner's context for a history that passes the budget, as a provider's messages. */
export function planRequest(history: History, format: MessageFormat, budget: number): PlannedRequest {
  const { head, readings } = history
  const conversation = withRoomForPending(history)
  const { next, planner } = conversation
  const room = history.room - pendingTokens(readings, next)
  const asking = { ...questionOf(history, conversation, format, budget), budget: Math.max(0, room) }
  const plan = planner.plan(asking)
  const { digest, kept, recalled, needs = 0 } = plan
  if (needs > room) throw new OverBudgetError(Math.min(history.tokens, budget - room + needs), budget)

  const quote = ({ blocks }: Quotation): ProviderMessage[] => (blocks.length > 0 ? [say('user', blocks.join(''))] : [])
  const intact = conversation === history.conversation ? intactReplies(history, plan, budget) : new Set<number>()
  const messages = [...head, ...quote(digest)]
  const digestAt = messages.length - 1
  // Recall goes before the user's new words, unless those follow a result or share its message.
  const asked = readings.findIndex((reading, index) => index >= next && isHuman(reading))
  const followsResult = readings[asked]?.results.length || (asked > 0 && !readings[asked - 1]?.said)
  const recallBefore = asked < 0 ? Infinity : asked + (followsResult ? 1 : 0)
  let recallAt: number | undefined
  let previous = -1
  for (const [index, message] of keptMessages(format, { ...history, conversation }, kept, intact)) {
    const before = messages.length > history.system.length ? messages.at(-1) : undefined
    // A note would end the turn that the provider's own call is still part of.
    const goesOn = (): boolean => message.role === 'assistant' && conversation.awaitsProviderAfter(previous)
    if (index > previous + 1 && !goesOn()) messages.push(...noteBetween(format, before, message))
    if (index >= recallBefore) recallAt ??= messages.length
    messages.push(message)
    previous = index
  }
  if (recallAt === undefined || recalled.blocks.length === 0) recallAt = messages.length
  return { messages: messages.toSpliced(recallAt, 0, ...quote(recalled)), cacheAt: [recallAt - 1, digestAt] }
}

/**
 * The replies that were written after the very start that they will have in this request. Between two rewrites a
 * request only grows, so those are the replies since the last one, less any whose own request was made for that once.
 */
function intactReplies({ conversation, readings, tokens }: History, plan: Plan, budget: number): Set<number> {
  const { steps, planner, setting } = conversation
  const intact = new Set<number>()
  for (const [turn, { reply }] of steps.entries()) {
    const before = steps[turn - 1]
    // Until the model thinks in a tool loop, a request may have had recall in it.
    if (turn < (plan.standsSince ?? Infinity) || !before?.thinksInLoops) continue
    const wasTrimmed = tokens - sum(readings.slice(reply).map((reading) => reading.tokens)) > budget
    const pending = pendingTokens(readings, before.next, reply)
    const keptSize = sum(plan.kept.map((one) => (one.message.turn < turn ? one.tokens : 0)))
    const stood = !isCrowded(readings, before.next, reply, setting.capacity)
    if (wasTrimmed && stood && planner.holds(keptSize, setting.capacity - pending)) intact.add(reply)
  }
  return intact
}

/** Where many messages await a reply, all before the last human one count as history, for this once. */
function withRoomForPending({ conversation, readings }: History): Conversation {
  const { next, steps, setting } = conversation
  if (!isCrowded(readings, next, readings.length, setting.capacity)) return conversation
  const fork = conversation.fork(steps.length)
  fork.closeBefore(readings, readings.findLastIndex(isHuman))
  return fork
}

function isCrowded(readings: readonly MessageReading[], start: number, end: number, capacity: number): boolean {
  return readings.slice(start + 1, end).some(isHuman) && pendingTokens(readings, start, end) > capacity * PENDING_SHARE
}

function isHuman({ said }: MessageReading): boolean {
  return said?.role === 'user'
}

/** The results in the first of them are charged to the turn before. */
function pendingTokens(readings: readonly MessageReading[], start: number, end = readings.length): number {
  const pending = readings.slice(start, end)
  return sum(pending.map(({ said, tokens }, at) => (at === 0 && start > 0 ? (said?.tokens ?? 0) : tokens)))
}

function questionOf(
  { readings }: History,
  { next, steps, setting }: Conversation,
  format: MessageFormat,
  budget: number,
): Omit<Asking, 'budget'> {
  const said = readings.slice(next).flatMap(({ said }) => (said?.role === 'user' ? [said.content] : []))
  const last = steps.at(-1)
  const isStep = said.length === 0
  const query = isStep && last ? stepQuery(last.request, last.turn) : said.join('\n')
  // Words at the end would close a turn that the model, or one of the provider's own calls, is to go on with.
  const takesWordsAtEnd = format.takesUserAfterResult && !readings.at(-1)?.said && last?.open.size === 0
  return {
    query: cutToTokens(query, Math.floor(budget * QUERY_SHARE), setting.countTokens),
    isStep,
    // Recall is gone from the next request, and the thinking that followed it would have to go too.
    withoutRecall: last?.thinksInLoops || (isStep && !takesWordsAtEnd),
  }
}
