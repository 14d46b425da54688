import { memoizeWeakly } from '../../support/collections.js'
import { denialsOf, soundsNegative } from './reading/negation.js'
import type { Sentence } from './reading/sentences.js'
import { isFigure, termsOf } from './reading/terms.js'
import { anyHas, type Wording } from './reading/wording.js'
import type { Passage } from './search.js'

/** One side has a "not" that the other lacks. */
export interface Reversal {
  /** The terms that are denied. */
  terms: readonly string[]
  /** An order not to do something has lost its "not". */
  liftsBan: boolean
  /** False where the other side is negative in another clause, which may reach this one. */
  isPlain: boolean
}

export function reversals({ sentences }: Wording, passage: Passage): Reversal[] {
  const added = unmatchedDenials([passage[0]], sentences).map((reversal) => ({ ...reversal, liftsBan: false }))
  return [...unmatchedDenials(sentences, passage), ...added]
}

const deniedIn = memoizeWeakly(({ text }: Sentence) =>
  denialsOf(text).map(({ text, isOrder }) => ({ terms: termsOf(text), isOrder })),
)

const clausesOf = memoizeWeakly((sentence: Sentence) =>
  sentence.text.split(/[,;，；]/).map((text) => ({
    sentence,
    has: new Set(termsOf(text)),
    isNegative: sentence.isDeniedAbove || soundsNegative(text),
  })),
)

function unmatchedDenials(denying: readonly Sentence[], others: readonly Sentence[]): Reversal[] {
  return denying.flatMap(deniedIn).flatMap(({ terms, isOrder }) => {
    const clauses = others.flatMap(clausesOf)
    const shared = clauses.map(({ has }) => terms.filter((term) => has.has(term)).length)
    const most = Math.max(...shared)
    if (most === 0 || most < terms.length / 2) return []
    const repeats = clauses.filter((_, index) => shared[index] === most)
    if (repeats.some(({ isNegative }) => isNegative)) return []
    return { terms, liftsBan: isOrder, isPlain: !repeats.some(({ sentence }) => soundsNegative(sentence.text)) }
  })
}

/** The wording's terms in whose place the passage has something else. A figure may still stand elsewhere in it. */
export function replacedTerms(wording: Wording, passage: Passage): string[] {
  return wording.sentences.flatMap(({ terms: own }) =>
    own.filter((term, at) => {
      if (!isFigure(term) && anyHas(passage, term)) return false
      const inItsPlace = passage.flatMap(({ terms }) => terms.filter((_, to) => isSamePlace(own, at, terms, to)))
      if (isFigure(term)) return inItsPlace.some(isFigure) && !inItsPlace.includes(term)
      return inItsPlace.some((other) => !wording.terms.includes(other))
    }),
  )
}

/** One neighbour is enough to place a figure. For any other term, both have to agree. */
function isSamePlace(own: readonly string[], at: number, other: readonly string[], to: number): boolean {
  const sides = [-1, 1].filter((step) => own[at + step] !== undefined)
  const agreeing = sides.filter((step) => own[at + step] === other[to + step]).length
  return agreeing > 0 && (agreeing === sides.length || isFigure(own[at] ?? ''))
}
