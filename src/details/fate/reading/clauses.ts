import { memoizeWeakly } from '../../../support/collections.js'
import { denialsOf, soundsForbidding, soundsNegative } from './negation.js'
import type { Sentence } from './sentences.js'
import { termsByWord, termsOf } from './terms.js'

/** The part of a sentence within which a "not" or a neighbouring word counts. */
export interface Clause {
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

export const clausesOf = memoizeWeakly((sentence: Sentence): Clause[] => {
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
export const deniedIn = memoizeWeakly(({ text }: Sentence) =>
  denialsOf(text).map(({ text, isOrder }) => ({ terms: termsOf(text), isOrder })),
)

const CHANGE = '(?:chang|switch|mov|migrat|renam|bump|rais|lower|increas|decreas|reduc|up[gd]|downgrad|went)'
/** The ways to name a value only to say that it no longer holds. Each captures the old one. */
const FORMERLY = [
  `\\b${CHANGE}.{0,60}?\\bfrom (.{1,40}?) to\\s`,
  '\\breplac\\w+ (.{1,40}?) (?:with|by)\\s',
  '(?:\\b(?:previously|formerly|used to be)|\\(was) ([^,;()]{1,40})',
  '(\\d[\\w.]*)\\W{0,2}(?:->|→)\\W{0,2}v?\\d',
  '(\\d[\\w.]*)\\W{0,2}[,;(] ?(?:and |but )?(?:is )?(?:now|then|later) [^,;]{0,30}\\d',
].map((pattern) => new RegExp(pattern, 'gi'))

/** The terms that the sentence has only as what was since replaced. */
export const formerIn = memoizeWeakly(({ text, terms }: Sentence): ReadonlySet<string> => {
  const former = FORMERLY.flatMap((way) => [...text.matchAll(way)].flatMap(([, old = '']) => termsOf(old)))
  const times = (term: string, list: readonly string[]): number => list.filter((one) => one === term).length
  return new Set(former.filter((term) => times(term, former) >= times(term, terms)))
})
