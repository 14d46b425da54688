import type { ReplayTotals } from '../store/records.js'
import type { Context } from '../strategies/strategy.js'

/** Services cache no shorter start than this, give or take a factor of a few. */
const SHORTEST_CACHED_PREFIX = 1024
const MOST_SIZES_KEPT = 200

/** Adds up the contexts that a strategy assembles before each turn. */
export class ContextTally {
  readonly totals: ReplayTotals['contexts']
  requests: ReplayTotals['requests']
  private turn = 0

  constructor(turns: number) {
    const turnsPerSize = Math.max(1, Math.ceil(turns / MOST_SIZES_KEPT))
    this.totals = { tokens: 0, cacheRead: 0, cacheWrite: 0, refused: 0, overruns: 0, sizes: [], turnsPerSize }
  }

  add(tokens: number, unchanged: number): void {
    const read = unchanged >= SHORTEST_CACHED_PREFIX ? unchanged : 0
    this.totals.cacheRead += read
    if (tokens >= SHORTEST_CACHED_PREFIX) this.totals.cacheWrite += tokens - read
    this.charge(tokens)
  }

  addRefused(budget: number, overran: boolean): void {
    this.totals.refused++
    if (overran) this.totals.overruns++
    this.charge(budget)
  }

  /** Counts those of probes too. */
  addRequest({ request }: Context, when: string): void {
    if (!request) return
    this.requests ??= { count: 0, invalid: 0 }
    this.requests.count++
    if (!request.rejected) return
    this.requests.invalid++
    this.requests.firstInvalid ??= `${when}: ${request.rejected}`
  }

  private charge(tokens: number): void {
    const { sizes, turnsPerSize } = this.totals
    const slot = Math.floor(this.turn++ / turnsPerSize)
    sizes[slot] = Math.max(sizes[slot] ?? 0, tokens)
    this.totals.tokens += tokens
  }
}
