import { unique } from '../../support/collections.js'
import type { Rarity } from './rarity.js'
import type { Sentence } from './sentences.js'

/** The share of a wording's weight from which a text says it. */
export const MOST = 0.6

/** A sentence, a block, or any other set of terms. */
type HasTerms = Pick<Sentence, 'has'>

/** Some sentences of a claim, with their terms weighed by how rare they are. */
export class Wording {
  /** Each once. */
  readonly terms: readonly string[]
  readonly weight: number
  private readonly weighed: readonly { term: string; weight: number }[]

  constructor(
    readonly sentences: readonly Sentence[],
    readonly rarity: Rarity,
  ) {
    this.terms = unique(sentences.flatMap(({ terms }) => terms))
    this.weighed = this.terms.map((term) => ({ term, weight: rarity(term) }))
    this.weight = this.weigh(this.terms)
  }

  get isBare(): boolean {
    return this.sentences.every(({ isBare }) => isBare)
  }

  weigh(terms: readonly string[]): number {
    return terms.reduce((total, term) => total + this.rarity(term), 0)
  }

  /** The share of its weight that the texts have between them. */
  shareIn(texts: readonly HasTerms[]): number {
    let found = 0
    for (const { term, weight } of this.weighed) if (anyHas(texts, term)) found += weight
    return found && found / this.weight
  }
}

export function anyHas(texts: readonly HasTerms[], term: string): boolean {
  for (const { has } of texts) if (has.has(term)) return true
  return false
}
