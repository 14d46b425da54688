import { createHash } from 'node:crypto'
import { plainUsage } from './call.js'
import { type ModelRequest, type ModelRole, type Reply, RunStopped } from './model.js'
import { statesSize } from './summary-text.js'

export interface Reservation {
  /** Raises it to this much, if there is room at once. */
  raiseTo(usd: number): boolean
  release(): void
}

/** Holds each call's worst case against the cap until its real cost is known. */
export class SpendCap {
  readonly #reserved = new Set<{ usd: number }>()
  #waiting: (() => void)[] = []

  constructor(
    private readonly cap = Number.POSITIVE_INFINITY,
    private spent = 0,
  ) {}

  get isSet(): boolean {
    return Number.isFinite(this.cap)
  }

  /** Dollars that are neither spent nor reserved. */
  get room(): number {
    let room = this.cap - this.spent
    for (const { usd } of this.#reserved) room -= usd
    return room
  }

  charge(usd: number): void {
    this.spent += usd
  }

  /** Waits while only other reservations are in the way. The worst case may grow meanwhile. */
  async reserve(worstCase: () => number): Promise<Reservation> {
    let usd = worstCase()
    for (; usd > this.room; usd = worstCase()) {
      if (this.#reserved.size === 0 || this.spent + usd > this.cap) throw this.reached(usd)
      await new Promise<void>((resolve) => this.#waiting.push(resolve))
    }
    const reservation = { usd }
    this.#reserved.add(reservation)
    return {
      raiseTo: (more) => {
        if (more <= reservation.usd) return true
        if (more - reservation.usd > this.room) return false
        reservation.usd = more
        return true
      },
      release: () => {
        this.#reserved.delete(reservation)
        for (const wake of this.#waiting.splice(0)) wake()
      },
    }
  }

  reached(usd: number): RunStopped {
    return new RunStopped(
      'max-cost',
      `The next call could cost $${usd.toFixed(4)}, and $${this.spent.toFixed(4)} of --max-cost ${this.cap} is spent. Continue with --resume and a higher --max-cost.`,
    )
  }
}

/** Where a request states no size. Real agents' summaries take about 3,000 tokens. */
export const ASSUMED_REPLY_TOKENS: Record<ModelRole, number> = {
  summarizer: 3000,
  reader: 20,
  judge: 40,
  'probe-writer': 300,
}

// Each is one token, of 4.5 characters on average with its space.
const WORDS = (
  'the and for was but not all new old day way end set run use top ' +
  'with from that then plan work step note time part made kept next more some case'
).split(' ')

/** Filler for an estimate. It differs with the request, so that calls built on it are as distinct as real ones. */
export function assumedReply(key: string, role: ModelRole, request: ModelRequest): Reply {
  const { maxTokens, promptTokens } = request
  const tokens = Math.max(1, statesSize(request) ? maxTokens : Math.min(ASSUMED_REPLY_TOKENS[role], maxTokens))
  const picks = createHash('shake256', { outputLength: tokens }).update(key).digest()
  const text = Array.from(picks, (pick) => WORDS[pick % WORDS.length]).join(' ')
  return { text, usage: plainUsage(promptTokens, tokens) }
}
