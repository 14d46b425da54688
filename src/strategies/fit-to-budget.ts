import {
  DEFAULT_SUMMARY_MESSAGE_ID,
  subtractToFit,
  type WorkingMessage,
  type WorkingSet,
  type WorkingToolCall,
} from '../core/index.js'
import type { CountTokens } from '../text/tokenizer.js'
import { type Item, isToolCall, itemsOf, type Turn } from '../turns/turn.js'
import type { Omission } from './strategy.js'

/** An item, or a shortened form of one. */
export type DatedText = Pick<Item, 'text' | 'dateLine'>

/** The blocks for pieces that are in order, with a date line wherever the day changes. */
export function layOut(pieces: Iterable<DatedText>, dateAbove?: string): string[] {
  const blocks: string[] = []
  let shownDate = dateAbove
  for (const { text, dateLine } of pieces) {
    if (dateLine && dateLine !== shownDate) {
      blocks.push(dateLine)
      shownDate = dateLine
    }
    blocks.push(text)
  }
  return blocks
}

interface Fitted {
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
  const all = itemsOf(turns)
  const room = budget - (summary ? countTokens(summary) : 0)
  const allFit = room >= 0 && newestThatFit(all, room, countTokens).length === all.length
  const { stays, refused } = allFit
    ? { stays: () => true, refused: false }
    : subtract(turns, budget, countTokens, summary)
  const blocks = layOut(all.filter(stays))
  return {
    blocks: summary ? [summary, ...blocks] : blocks,
    refused,
    shed: () => ({
      items: all.filter((item) => !stays(item)),
      cause: 'shed',
      detail: 'It went for the budget: tool calls first, then the oldest.',
    }),
  }
}

function subtract(
  turns: readonly Turn[],
  budget: number,
  countTokens: CountTokens,
  summary?: string,
): { stays(item: Item): boolean; refused: boolean } {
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
  return { stays, refused }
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

/** The longest run from the end whose layout, date lines included, fits the budget. */
export function newestThatFit<T extends Pick<Item, 'tokens' | 'dateLine'>>(
  pieces: readonly T[],
  budget: number,
  countTokens: CountTokens,
): T[] {
  let used = 0
  let laterDate: string | undefined
  const firstLeftOut = pieces.findLastIndex(({ tokens, dateLine }) => {
    used += tokens
    if (dateLine && dateLine !== laterDate) {
      used += countTokens(dateLine)
      laterDate = dateLine
    }
    return used > budget
  })
  return pieces.slice(firstLeftOut + 1)
}

/** All that came before the first item kept. */
export function tooOld(history: readonly Turn[], firstKept: Pick<Item, 'position'> | undefined): Omission {
  const items = itemsOf(history, ({ position }) => position < (firstKept?.position ?? Infinity))
  return { items, cause: 'shed', detail: 'Newer history filled the budget.' }
}
