import { stemmer } from 'stemmer'
import { contentWords } from '../../../text/content-words.js'
import { UNSPACED } from '../../../text/normalise.js'
import { searchTerms } from '../../../text/search-terms.js'
import { FILLER, SAME_AS } from './vocabulary.js'

const FILLER_STEMS = new Set([...FILLER].flatMap(contentWords))
const SAME_STEMS = new Map([...SAME_AS].map(([word, first]) => [stemmer(word), stemmer(first)]))

/** As a coding agent's tool lists a file. */
export const LINE_NUMBER = /^\d+→(?!\d)/
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u')
const NUMBER_WITH_UNIT = /^(\d+(?:\.\d+)?)([a-z]{1,3})$/
const HASH = /^(?=.*\d)(?=.*[a-f])[\da-f]{8,}$/
/** A date is one term, so that "23" is not found in it. */
const DATE = /(?<!\d)(\d{4})-(\d\d)-(\d\d)T?/g
/** A flag or a file's name is one term more, so that "fix" is not `--fix`, nor "context" `context.go`. */
const WHOLE_NAME = /(?<![\w-])(?:--[a-z][a-z-]+|[a-z][a-z_-]+\.[a-z]{2,4}(?![\w(]))/g
/** Git shortens a hash to as few as this many characters. */
const SHORT_HASH = 7

const MOST_WORDS_KEPT = 200_000
const known = new Map<string, readonly string[]>()

/** What is compared: stems, in order, with the parts of identifiers after them, and without words that say nothing. */
export function termsOf(text: string): string[] {
  const terms: string[] = []
  for (const word of text.split(/\s+/)) for (const term of termsOfWord(word)) terms.push(term)
  return terms
}

/** The same, each once. A long text repeats most of its words. */
export function termSetOf(text: string): Set<string> {
  const terms = new Set<string>()
  for (const word of new Set(text.split(/\s+/))) for (const term of termsOfWord(word)) terms.add(term)
  return terms
}

/** The terms of each word. An identifier is one word of several terms; in a script without spaces, a term is a word. */
export function termsByWord(text: string): (readonly string[])[] {
  return text.split(/\s+/).flatMap((word) => {
    const terms = termsOfWord(word)
    return terms.length > 0 && !HAS_UNSPACED.test(word) ? [terms] : terms.map((term) => [term])
  })
}

function termsOfWord(word: string): readonly string[] {
  let terms = known.get(word)
  if (!terms) {
    terms = [
      ...searchTerms(word.replace(LINE_NUMBER, '').replace(DATE, '$1$2$3 ')).flatMap(toTerms),
      ...(word.toLowerCase().match(WHOLE_NAME) ?? []),
    ]
    if (known.size >= MOST_WORDS_KEPT) known.clear()
    known.set(word, terms)
  }
  return terms
}

function toTerms(stem: string): string[] {
  if (FILLER_STEMS.has(stem)) return []
  if (!isFigure(stem)) return [SAME_STEMS.get(stem) ?? stem]
  if (HASH.test(stem)) return [stem.slice(0, SHORT_HASH)]
  const [, number, unit] = (stem.length < SHORT_HASH && NUMBER_WITH_UNIT.exec(stem)) || []
  return number && unit ? [number, SAME_STEMS.get(unit) ?? unit] : [stem]
}

/** A number, a version or a hash: no other word can stand for it. */
export function isFigure(term: string): boolean {
  return /\d/.test(term)
}

/** A figure too long to turn up by chance. */
export function isValue(term: string): boolean {
  return term.length > 2 && isFigure(term)
}
