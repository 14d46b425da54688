import type { Passage } from './catalogue.js'
import type { RecallParameters } from './parameters.js'
import { Scratch } from './scratch.js'
import { searchTerms } from './search-terms.js'
import { TermIndex } from './term-index.js'

/** Says what each passage is worth to a query. */
export class Scorer {
  private readonly index = new TermIndex()
  private readonly matches = new Scratch()
  private readonly scores = new Scratch()
  private size = 0

  constructor(private readonly parameters: RecallParameters) {}

  add(passages: readonly Passage[]): void {
    for (const { text } of passages) this.index.add(this.size++, searchTerms(text))
  }

  /** The scores of the first `count` passages, valid until the next call. */
  score(query: string, count: number): Float64Array {
    const matches = this.matches.zeros(this.size)
    const scores = this.scores.zeros(count)
    this.index.score(new Map(searchTerms(query).map((term) => [term, 1])), matches)
    for (let at = 0; at < count; at++) {
      const around = (matches[at - 1] ?? 0) + (matches[at + 1] ?? 0)
      scores[at] = (matches[at] ?? 0) + this.parameters.neighbourWeight * around
    }
    return scores
  }
}
