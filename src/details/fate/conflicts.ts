import { type Clause, clausesOf, deniedIn, formerIn } from './reading/clauses.js'
import type { Sentence } from './reading/sentences.js'
import { isFigure } from './reading/terms.js'
import { anyHas, type Wording } from './reading/wording.js'
import type { Passage } from './search.js'

/** One side has a "not" that the other lacks. */
export interface Reversal {
  /** The terms that are denied. */
  terms: readonly string[]
  /** False where the other side is negative in another clause, which may reach this one. */
  isPlain: boolean
}

export function reversals({ sentences }: Wording, passage: Passage): Reversal[] {
  return [...unmatchedDenials(sentences, passage), ...unmatchedDenials([passage[0]], sentences)]
}

export function droppedDenials({ sentences }: Wording, passage: Passage): Reversal[] {
  return unmatchedDenials(sentences, passage)
}

function unmatchedDenials(denying: readonly Sentence[], others: readonly Sentence[]): Reversal[] {
  return denying.flatMap(deniedIn).flatMap(({ terms }) => {
    const repeats = clausesRepeating(terms, others)
    if (repeats.length === 0 || repeats.some(({ isNegative }) => isNegative)) return []
    return { terms, isPlain: !repeats.some(({ sentence }) => clausesOf(sentence).some((one) => one.isNegative)) }
  })
}

/** The clauses that have most of the terms, if that is at least half of them. */
function clausesRepeating(terms: readonly string[], sentences: readonly Sentence[]): Clause[] {
  const clauses = sentences.flatMap(clausesOf)
  const shared = clauses.map(({ has }) => terms.filter((term) => has.has(term)).length)
  const most = Math.max(1, terms.length / 2, ...shared)
  return clauses.filter((_, index) => shared[index] === most)
}

/**
 * The terms of each order not to do something that the passage does not carry on. Their mere mention is no ban: some
 * clause has to forbid one of them, or be negative about the act, which is the first.
 */
export function liftedBans({ sentences }: Wording, passage: Passage): (readonly string[])[] {
  const clauses = passage.flatMap(clausesOf)
  const carriesOn = ([act = '', ...rest]: readonly string[], { has, isNegative, forbids }: Clause): boolean =>
    (isNegative && has.has(act)) || (forbids && [act, ...rest].some((term) => has.has(term)))
  return sentences
    .flatMap(deniedIn)
    .filter(({ isOrder, terms }) => isOrder && terms.length > 0 && !clauses.some((one) => carriesOn(terms, one)))
    .map(({ terms }) => terms)
}

/** The wording's terms that the passage names only as what was since replaced, though the wording does not. */
export function outdatedTerms({ sentences, terms }: Wording, [main]: Passage): string[] {
  return terms.filter((term) => formerIn(main).has(term) && !sentences.some((one) => formerIn(one).has(term)))
}

type Word = readonly string[]

/** The wording's terms in whose place the passage has something else. A figure may still stand elsewhere in it. */
export function replacedTerms(wording: Wording, passage: Passage): string[] {
  const clauses = passage.flatMap(clausesOf)
  return wording.sentences.flatMap(clausesOf).flatMap(({ words: own }) =>
    own.flatMap((word, at) => {
      const inItsPlace = clauses.flatMap(({ words, sentence }) =>
        words
          .filter((_, to) => isSamePlace(own, at, words, to))
          .flat()
          .filter((term) => !formerIn(sentence).has(term)),
      )
      return word.filter((term) =>
        isFigure(term)
          ? inItsPlace.some(isFigure) && !inItsPlace.includes(term)
          : !anyHas(passage, term) && inItsPlace.some((other) => !wording.terms.includes(other)),
      )
    }),
  )
}

/** One neighbour is enough to place a figure. For any other word, both have to agree. */
function isSamePlace(own: readonly Word[], at: number, other: readonly Word[], to: number): boolean {
  const sides = [-1, 1].filter((step) => own[at + step] !== undefined)
  const agreeing = sides.filter((step) => own[at + step]?.some((term) => other[to + step]?.includes(term))).length
  return agreeing > 0 && (agreeing === sides.length || (own[at] ?? []).some(isFigure))
}
