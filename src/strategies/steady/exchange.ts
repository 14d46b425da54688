import { sum } from '../../support/collections.js'
import { type CountTokens, cutToLength, cutToTokens } from '../../text/tokenizer.js'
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
const STUB_TOKENS = 50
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

/** The most of the capacity for an older call that is kept, as its arguments cannot be shortened. */
const LONGEST_CALL_SHARE = 0.25

/** Which of `all` have to be sent, however old they are, if those `beside` them are. */
export type Pinned = (all: readonly Exchange[], beside: readonly Exchange[]) => Exchange[]

/** The exchanges that are still sent as messages, and the anchors, which are sent however old they are. */
export class KeptTurns {
  all: Exchange[] = []
  size = 0
  private newestTurn = -1
  /** The user's last words. */
  private request?: Exchange
  private newestCall?: Exchange

  /** An anchor is dropped like any other exchange if it takes more than `longestAnchor`. */
  constructor(
    private readonly exchanges: Exchanges,
    private readonly limits: { capacity: number; longestAnchor: number; pinned?: Pinned },
  ) {}

  add(turn: Turn): void {
    const added = this.exchanges.of(turn)
    for (const exchange of added) {
      if (exchange.message.role === 'user') this.request = exchange
      if (exchange.calls.length > 0) this.newestCall = exchange
    }
    this.newestTurn = turn.index
    this.size += this.exchanges.size(added, this.all.at(-1))
    for (const one of added) this.all.push(one)
  }

  copy(): KeptTurns {
    return Object.assign(new KeptTurns(this.exchanges, this.limits), this, { all: this.all.slice() })
  }

  replace(exchanges: readonly Exchange[]): void {
    this.all = [...exchanges]
    this.size = this.exchanges.size(exchanges)
  }

  /** With stubs for all results but those of the newest turns that fit `wholeRoom`. */
  withStubs(wholeRoom: number): Exchange[] {
    const firstWhole = this.startOfNewest(wholeRoom)
    return this.all.map((one, at) => (at < firstWhole ? this.exchanges.shorten(one, STUB_TOKENS) : one))
  }

  /** The anchors, and the newest turns that fit `wholeRoom`. */
  newest(wholeRoom: number): Exchange[] {
    const newest = this.all.slice(this.startOfNewest(wholeRoom))
    const first = newest[0]?.message.position ?? Infinity
    return [...this.anchors(newest).filter(({ message }) => message.position < first), ...newest]
  }

  /** In order, with stubs for their results. */
  anchors(beside?: readonly Exchange[]): Exchange[] {
    const { capacity, longestAnchor } = this.limits
    const pinned = this.pinned(beside)
    const others = [...new Set([this.request, this.newestCall])]
      .filter((one) => one !== undefined)
      .filter(({ message }) => !pinned.some((one) => one.message === message))
      .flatMap((one) => {
        const limit = Math.min(longestAnchor, this.isRequest(one) ? Infinity : capacity * LONGEST_CALL_SHARE)
        const stubbed = this.exchanges.shortenToFit([this.exchanges.shorten(one, STUB_TOKENS)], limit)
        return this.exchanges.size(stubbed) <= limit ? stubbed : []
      })
    return [...others, ...pinned.map((one) => this.exchanges.shorten(one, STUB_TOKENS))].sort(
      (a, b) => a.message.position - b.message.position,
    )
  }

  pinned(beside?: readonly Exchange[]): Exchange[] {
    return this.limits.pinned?.(this.all, beside ?? this.all.filter((one) => this.isNewest(one))) ?? []
  }

  isNewest({ message }: Exchange): boolean {
    return message.turn === this.newestTurn
  }

  isRequest({ message }: Exchange): boolean {
    return message === this.request?.message
  }

  /** The newest turn is among them whatever its size. */
  private startOfNewest(room: number): number {
    let size = 0
    const tooOld = this.all.findLastIndex((one) => {
      size += one.tokens
      return size > room && !this.isNewest(one)
    })
    return tooOld + 1
  }
}

export function wholeItems(kept: readonly Exchange[]): Set<Item> {
  const whole = new Set<Item>()
  for (const { message, calls } of kept) {
    whole.add(message)
    for (const { call, shortened } of calls) if (shortened === undefined) whole.add(call)
  }
  return whole
}
