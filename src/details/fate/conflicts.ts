import { largest, memoizeWeakly } from '../../support/collections.js'
import { matchesOf } from '../../text/matches.js'
import type { Passage } from './match.js'
import { denialsOf, soundsForbidding, soundsNegative } from './negation.js'
import type { Sentence } from './sentences.js'
import { isFigure, termsByWord, termsOf } from './terms.js'
import { anyHas, type Wording } from './wording.js'

/** The part of a sentence within which a "not" or a neighbouring word counts. */
interface Clause {
  sentence: Sentence
  /** The terms of each word, in order. */
  words: readonly (readonly string[])[]
  has: ReadonlySet<string>
  isNegative: boolean
  forbids: boolean
}

// A word such as "without" opens its clause, since it bears only on what follows it.
const CLAUSE_END = /[,;]\s|[，；]|\s(?=(?:without|instead of|rather than|before|until|unless|except|but|because)\s)/i

const DOES_WITHOUT = /^(?:without|instead of|rather than)\s/i

const clausesOf = memoizeWeakly((sentence: Sentence): Clause[] => {
  let followsBan = sentence.isDeniedAbove
  return sentence.text.split(CLAUSE_END).map((text) => {
    const words = termsByWord(text)
    // "Never lint, build or push" forbids beyond its commas.
    followsBan ||= soundsForbidding(text)
    const isNegative = sentence.isDeniedAbove || soundsForbidding(text) || soundsNegative(text)
    return { sentence, words, has: new Set(words.flat()), isNegative, forbids: followsBan || DOES_WITHOUT.test(text) }
  })
})

/** The terms that each "not" of the sentence denies. */
const deniedIn = memoizeWeakly(({ text }: Sentence) =>
  denialsOf(text).map(({ text, isOrder }) => ({ terms: termsOf(text), isOrder })),
)

const CHANGE = '(?:chang|switch|mov|migrat|renam|bump|rais|lower|increas|decreas|reduc|up[gd]|downgrad|went)'
/** The ways to name a value only to say that it no longer holds. Each captures the old one. */
const FORMERLY = [
  `\\b${CHANGE}.{0,60}?\\bfrom (.{1,40}?) to\\s`,
  '\\breplac\\w+ (?!with |by )(.{1,40}?)(?: with | by |[,;()]|\\.?$)',
  '(?:\\b(?:previously|formerly|used to be)|\\(was) ([^,;()]{1,40})',
  '(\\d[\\w.]*)\\W{0,2}(?:->|→)\\W{0,2}v?\\d',
  '(\\d[\\w.]*)\\W{0,2}[,;(] ?(?:and |but )?(?:is )?(?:now|then|later) [^,;]{0,30}\\d',
].map((pattern) => new RegExp(pattern, 'gi'))

/** The terms that the sentence has only as what was since replaced. */
const formerIn = memoizeWeakly(({ text, terms }: Sentence): ReadonlySet<string> => {
  const former = FORMERLY.flatMap((way) => matchesOf(text, way).flatMap(([, old = '']) => termsOf(old)))
  const times = (term: string, list: readonly string[]): number => list.filter((one) => one === term).length
  return new Set(former.filter((term) => times(term, former) >= times(term, terms)))
})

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
  const most = Math.max(1, terms.length / 2, largest(shared))
  return clauses.filter((_, index) => shared[index] === most)
}

/**
 * The terms of each order not to do something that the passage does not carry on. Their mere mention is no ban: some
 * clause has to forbid one of them, or be negative about the act, which is the first.
 */
export function liftedBans({ sentences }: Wording, passage: Passage): (readonly string[])[] {
  const carriesOn = ([act = '', ...rest]: readonly string[], { has, isNegative, forbids }: Clause): boolean =>
    (isNegative && has.has(act)) || (forbids && [act, ...rest].some((term) => has.has(term)))
  return sentences
    .flatMap(deniedIn)
    .filter(
      ({ isOrder, terms }) =>
        isOrder && terms.length > 0 && !passage.flatMap(clausesOf).some((one) => carriesOn(terms, one)),
    )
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
      const inItsPlace: string[] = []
      for (const { words, sentence } of clauses) {
        for (const [to, other] of words.entries()) {
          if (!isSamePlace(own, at, words, to)) continue
          for (const term of other) if (!formerIn(sentence).has(term)) inItsPlace.push(term)
        }
      }
      return word.filter((term) =>
        isFigure(term)
          ? inItsPlace.some(isFigure) && !inItsPlace.includes(term)
          : !anyHas(passage, term) && inItsPlace.some((other) => !wording.has.has(other)),
      )
    }),
  )
}

/** One neighbour is enough to place a figure. For any other word, both have to agree. */
function isSamePlace(own: readonly Word[], at: number, other: readonly Word[], to: number): boolean {
  const [before, after] = [agree(own[at - 1], other[to - 1]), agree(own[at + 1], other[to + 1])]
  return Boolean(before || after) && ((before !== false && after !== false) || (own[at] ?? []).some(isFigure))
}

/** Nothing where there is no word of its own to compare. */
function agree(own: Word | undefined, other: Word | undefined): boolean | undefined {
  return own?.some((term) => other?.includes(term))
}
