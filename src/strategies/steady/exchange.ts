import { sum } from '../../support/collections.js'
import type { CountTokens } from '../../text/tokenizer.js'
import { cutToLength, cutToTokens } from '../../text/tokenizer.js'
import {
  type Item,
  isToolCall,
  renderResult,
  type Turn,
  type TurnMessage,
  type TurnToolCall,
} from '../../turns/turn.js'

/** A message with its calls and their results: the least that a valid request can keep or leave out. */
export interface Exchange {
  readonly message: TurnMessage
  readonly calls: readonly KeptCall[]
  readonly tokens: number
}

export interface KeptCall {
  readonly call: TurnToolCall
  /** What stands in place of the result, once that has been shortened. */
  readonly shortened?: string
  readonly tokens: number
}

/** What a provider's message has that an item's text does not show. */
export interface Unseen {
  /** Tokens, such as those of thinking, images and ids. */
  always: number
  /** Tokens that go when the result is shortened. */
  inResult: number
  /** The provider has to get this result back as it gave it. */
  isSealed?: boolean
}

/** What is left of an old result: enough to see what it was, and how it ended. */
export const STUB_TOKENS = 50
const HEAD_SHARE = 0.7
const MOST_CHARACTERS_A_TOKEN = 8

/** Makes exchanges, shortens them, and says what they take. */
export class Exchanges {
  constructor(
    private readonly countTokens: CountTokens,
    private readonly unseen: (item: Item) => Unseen = () => ({ always: 0, inResult: 0 }),
  ) {}

  of({ items }: Turn): Exchange[] {
    const groups: { message: TurnMessage; calls: KeptCall[] }[] = []
    for (const item of items) {
      if (isToolCall(item)) groups.at(-1)?.calls.push({ call: item, tokens: this.weigh(item) })
      else groups.push({ message: item, calls: [] })
    }
    return groups.map(({ message, calls }) => this.join(message, calls))
  }

  /** With their date lines, when they follow `before`. */
  size(exchanges: readonly Exchange[], before?: Exchange): number {
    let size = 0
    let shownDate = before?.message.dateLine
    for (const { message, tokens } of exchanges) {
      size += tokens + (message.dateLine && message.dateLine !== shownDate ? this.countTokens(message.dateLine) : 0)
      shownDate = message.dateLine
    }
    return size
  }

  /** The exchange with each result cut to about `limit` tokens, where that saves more than the note of it takes. */
  shorten(exchange: Exchange, limit: number): Exchange {
    const calls = exchange.calls.map((kept) => this.shortenCall(kept, limit))
    return calls.every((kept, at) => kept === exchange.calls[at]) ? exchange : this.join(exchange.message, calls)
  }

  /** Cuts the longest results first, and no further than it has to. Stubs may still pass the room. */
  shortenToFit(exchanges: readonly Exchange[], room: number): readonly Exchange[] {
    const results = exchanges.flatMap(({ calls }) => calls.map((kept) => this.resultTokens(kept)))
    let fitted = exchanges
    // A note takes room too, so the first cut can fall short.
    for (let limit = Infinity, excess = 0; this.size(fitted) > room && limit > 0; ) {
      excess += this.size(fitted) - room
      limit = Math.min(limit - 1, levelThatSaves(results, excess))
      fitted = exchanges.map((exchange) => this.shorten(exchange, Math.max(0, limit)))
    }
    return fitted
  }

  private shortenCall(kept: KeptCall, limit: number): KeptCall {
    const { call } = kept
    if (this.resultTokens(kept) <= limit || call.result === undefined) return kept
    if (kept.shortened !== undefined && limit >= STUB_TOKENS) return kept
    const shortened = withoutMiddle(call.result, limit, this.countTokens)
    const tokens = this.countTokens(call.callText + renderResult(shortened)) + this.unseen(call).always
    return tokens < kept.tokens ? { call, shortened, tokens } : kept
  }

  private resultTokens({ call, tokens }: KeptCall): number {
    const { always, isSealed } = this.unseen(call)
    return isSealed ? 0 : tokens - this.countTokens(call.callText) - always
  }

  private weigh(item: Item): number {
    const { always, inResult } = this.unseen(item)
    return item.tokens + always + inResult
  }

  private join(message: TurnMessage, calls: readonly KeptCall[]): Exchange {
    return { message, calls, tokens: this.weigh(message) + sum(calls.map(({ tokens }) => tokens)) }
  }
}

/** The highest size to which all the sizes have to be cut for `excess` to go. */
function levelThatSaves(sizes: readonly number[], excess: number): number {
  const sorted = sizes.toSorted((a, b) => b - a)
  let total = 0
  for (const [at, size] of sorted.entries()) {
    total += size
    const level = Math.floor((total - excess) / (at + 1))
    if (level >= (sorted[at + 1] ?? 0)) return level
  }
  return 0
}

/** Output tends to say what it is at its start, and how it went at its end. */
function withoutMiddle(text: string, limit: number, countTokens: CountTokens): string {
  const headLimit = Math.floor(limit * HEAD_SHARE)
  const head = cutToTokens(cutToLength(text, headLimit * MOST_CHARACTERS_A_TOKEN), headLimit, countTokens)
  const tail = endOf(text.slice(head.length), limit - headLimit, countTokens)
  if (head.length + tail.length === text.length) return `${text}\n[attachments left out]`
  // Half a line can read as another path or number.
  const [lastBreak, firstBreak] = [head.lastIndexOf('\n'), tail.indexOf('\n')]
  const start = lastBreak > head.length / 2 ? head.slice(0, lastBreak) : head
  const end = firstBreak < tail.length / 2 ? tail.slice(firstBreak + 1) : tail
  return `${start}\n[… ${text.length - start.length - end.length} characters left out …]\n${end}`.trim()
}

function endOf(text: string, limit: number, countTokens: CountTokens): string {
  const last = (length: number): string => text.slice(Math.max(0, text.length - length)).replace(/^[\udc00-\udfff]/, '')
  let end = last(limit * MOST_CHARACTERS_A_TOKEN)
  for (let tokens = countTokens(end); tokens > limit && end; tokens = countTokens(end)) {
    end = last(Math.floor((end.length * limit * 0.99) / tokens))
  }
  return end
}
