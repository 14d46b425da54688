import { memoize } from '../../support/collections.js'
import type { Sentence } from './sentences.js'
import { isValue, termsOf } from './terms.js'

/** How much a term tells: near 0 if it is everywhere, 1 if a single message has it, and double for a value. */
export type Rarity = (term: string) => number

/** The start of a long text shows its vocabulary well enough. */
const SAMPLED_CHARACTERS = 4000
/** In a short history, a word that comes twice is not yet common. */
const ASSUMED_TEXTS = 30
/** Above 1, since a session's everyday words stand in every summary of it. */
const STEEPNESS = 1.5

export function rarityIn(history: readonly string[]): Rarity {
  const said = history.filter(Boolean)
  const holders = new Map<string, number>()
  for (const text of said)
    for (const term of new Set(termsOf(text.slice(0, SAMPLED_CHARACTERS))))
      holders.set(term, (holders.get(term) ?? 0) + 1)
  const texts = said.length + ASSUMED_TEXTS
  return memoize((term) => {
    const rarity = Math.log(texts / (holders.get(term) ?? 1)) / Math.log(texts)
    return rarity ** STEEPNESS * (isValue(term) ? 2 : 1)
  })
}

/** The share of a wording's weight from which a text says it. */
export const MOST = 0.6

/** A sentence, a wording, or any other set of terms. */
type HasTerms = Pick<Sentence, 'has'>

/** Some sentences of a claim, with their terms weighed by how rare they are. */
export class Wording {
  /** Each once. */
  readonly terms: readonly string[]
  readonly has: ReadonlySet<string>
  readonly weight: number
  private readonly weighed: readonly { term: string; weight: number }[]

  constructor(
    readonly sentences: readonly Sentence[],
    readonly rarity: Rarity,
  ) {
    const has = new Set<string>()
    for (const { terms } of sentences) for (const term of terms) has.add(term)
    this.has = has
    this.terms = [...has]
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
