import {
  DEFAULT_SUMMARY_MESSAGE_ID,
  subtractToFit,
  type WorkingMessage,
  type WorkingSet,
  type WorkingToolCall,
} from '../../core/index.js'
import type { CountTokens } from '../../tokens/tokenizer.js'
import { type Item, isToolCall, itemsOf, type Turn } from '../../turns/turn.js'
import type { Omission } from '../strategy.js'
import { layOut } from './lay-out.js'

export interface Fitted {
  blocks: string[]
  refused: boolean
  shed(): Omission
}

const NO_TOOLS = { all: () => [], setHidden: () => {} }

/** Puts turns through the published subtractive pass, which sheds tool calls before any message. */
export function fitToBudget(
  turns: readonly Turn[],
  budget: number,
  countTokens: CountTokens,
  summary?: string,
): Fitted {
  const messages = weighedMessages(turns, countTokens)
  if (summary) messages.unshift({ id: DEFAULT_SUMMARY_MESSAGE_ID, content: summary, createdAt: { toMillis: () => -1 } })
  const toolCalls: WorkingToolCall[] = []
  for (const turn of turns) {
    for (const { position, tokens } of turn.toolCalls)
      toolCalls.push({ ref: position, tokenCost: tokens, createdAtMs: position })
  }
  const set: WorkingSet = {
    systemPrompt: '',
    messages,
    toolCalls,
    thoughts: [],
    memories: [],
    retrievables: [],
    tools: NO_TOOLS,
  }
  const { refused } = subtractToFit(set, budget, [], { estimateTokens: countTokens, outputReserve: 0 })

  // Each kind is shed oldest first, so the oldest survivor marks off all that went.
  const firstMessage = set.messages[summary ? 1 : 0]?.createdAt.toMillis() ?? Infinity
  const firstCall = set.toolCalls?.[0]?.createdAtMs ?? Infinity
  const stays = (item: Item): boolean => item.position >= (isToolCall(item) ? firstCall : firstMessage)
  const blocks = layOut(itemsOf(turns, stays))
  return {
    blocks: summary ? [summary, ...blocks] : blocks,
    refused,
    shed: () => ({
      items: itemsOf(turns, (item) => !stays(item)),
      cause: 'shed',
      detail: 'It went for the budget: tool calls first, then the oldest.',
    }),
  }
}

/** A date line is charged to the last message under it, since it stays for as long as that one does. */
function weighedMessages(turns: readonly Turn[], countTokens: CountTokens): WorkingMessage[] {
  const weighed: CountedMessage[] = []
  let lastDated: CountedMessage | undefined
  const chargeDate = (): void => {
    if (lastDated) lastDated.tokens += countTokens(lastDated.item.dateLine ?? '')
  }
  for (const turn of turns) {
    for (const item of turn.messages) {
      const message = new CountedMessage(item)
      weighed.push(message)
      if (!item.dateLine) continue
      if (item.dateLine !== lastDated?.item.dateLine) chargeDate()
      lastDated = message
    }
  }
  chargeDate()
  return weighed
}

/** It is its own content and time, since thousands are made on every turn. */
class CountedMessage implements WorkingMessage {
  readonly id: string
  readonly content = this
  readonly createdAt = this
  tokens: number

  constructor(readonly item: Item) {
    this.id = item.createdAt
    this.tokens = item.tokens
  }

  estimateTokens(): number {
    return this.tokens
  }

  toMillis(): number {
    return this.item.position
  }

  toString(): string {
    return this.item.text
  }
}
