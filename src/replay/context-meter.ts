import type { ReplayTotals } from '../store/records.js'
import type { Context } from '../strategies/strategy.js'
import { type CountTokens, countsAddUp } from '../text/tokenizer.js'

/** Counts contexts exactly, without counting again the start that one shares with the last. */
export class ContextMeter {
  private previous: readonly string[] = []
  /** The tokens before each block of `previous`, and after the last. */
  private readonly totals = [0]

  constructor(private readonly countTokens: CountTokens) {}

  /** `unchanged` is the length of the start that a prompt cache would still hold from the last context. */
  measure(given: readonly string[]): { tokens: number; unchanged: number } {
    let same = this.sharedBlocks(given)
    let blocks = given
    for (let index = Math.max(1, same); index < given.length; index++) {
      if (countsAddUp(given[index - 1] ?? '', given[index] ?? '')) continue
      // A token could span this seam, so the text is counted as the one piece that the model gets.
      blocks = [given.join('')]
      same = this.sharedBlocks(blocks)
      break
    }

    this.totals.length = same + 1
    let tokens = this.totals[same] ?? 0
    const unchanged = tokens + this.countTokens(sharedLines(this.previous[same] ?? '', blocks[same] ?? ''))
    for (let index = same; index < blocks.length; index++) {
      tokens += this.countTokens(blocks[index] ?? '')
      this.totals.push(tokens)
    }
    // A copy, since a strategy may go on changing the array that it returned.
    this.previous = blocks.slice()
    return { tokens, unchanged }
  }

  private sharedBlocks(blocks: readonly string[]): number {
    let same = 0
    while (same < blocks.length && blocks[same] === this.previous[same]) same++
    return same
  }
}

function sharedLines(before: string, after: string): string {
  let same = 0
  while (same < before.length && before.charCodeAt(same) === after.charCodeAt(same)) same++
  return same === 0 ? '' : before.slice(0, before.lastIndexOf('\n', same - 1) + 1)
}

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
