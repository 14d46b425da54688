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
/** From this share on, a sentence is the wording itself, and so a difference is a contradiction. */
export const NEARLY_ALL = 0.8

/** A sentence, a wording, or any other set of terms. */
export type HasTerms = Pick<Sentence, 'has'>

/** Some sentences of a claim, with their terms weighed by how rare they are. */
export class Wording {
  /** Each once. */
  readonly terms: readonly string[]
  readonly has: ReadonlySet<string>
  readonly weight: number

  constructor(
    readonly sentences: readonly Sentence[],
    readonly rarity: Rarity,
  ) {
    this.has = new Set(sentences.flatMap(({ terms }) => terms))
    this.terms = [...this.has]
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
    const found = this.weigh(this.terms.filter((term) => anyHas(texts, term)))
    return found && found / this.weight
  }
}

/** Words of a wording that stand further apart than so many terms belong to different notes. */
const CLOSE = 2

/** The wording's terms that stand close to another of them. Notes that are run together then add up to no more than apart. */
export function heldTogether({ has, terms: own }: Wording, { terms }: Sentence): HasTerms {
  const hasCompany = (term: string, at: number): boolean =>
    terms.slice(Math.max(0, at - CLOSE), at + CLOSE + 1).some((other) => other !== term && has.has(other))
  return { has: new Set(terms.filter((term, at) => has.has(term) && (own.length === 1 || hasCompany(term, at)))) }
}

export function anyHas(texts: readonly HasTerms[], term: string): boolean {
  return texts.some(({ has }) => has.has(term))
}
