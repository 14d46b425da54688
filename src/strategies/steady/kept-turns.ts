import type { Item, Turn } from '../../turns/turn.js'
import { type Exchange, type Exchanges, STUB_TOKENS } from './exchange.js'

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
    this.all.push(...added)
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
