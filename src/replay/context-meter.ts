import { countsAddUp } from '../tokens/remember-counts.js'
import type { CountTokens } from '../tokens/tokenizer.js'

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
