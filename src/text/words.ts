import { stemmer } from 'stemmer'
import { memoize } from '../support/collections.js'
import { isPlain, UNSPACED, words } from './normalise.js'

/** English function words, and what is left of contractions once the apostrophe is gone. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about above after again against all also am an and any are aren as at be because been before being below between
  both but by can cannot could couldn d did didn do does doesn doing don down during each else few for from further had
  hadn has hasn have haven having he her here hers herself him himself his how i if in into is isn it its itself just ll
  m many me might more most much must my myself no nor not now of off on once only or other our ours ourselves out over
  own re s same shall she should shouldn so some such t than that the their theirs them themselves then there these they
  this those through to too under until up us ve very was wasn we were weren what when where whether which while who
  whom whose why will with would wouldn yes you your yours yourself yourselves`.split(/\s+/),
)

// Hiragana mostly spells grammar, so it parts Japanese words as a space would.
const HIRAGANA = /^\p{sc=Hiragana}$/u
const UNSPACED_RUN = new RegExp(`((?:(?!\\p{sc=Hiragana})[${UNSPACED}])+)`, 'u')

/** Stems of the words that carry meaning. Scripts without spaces give each pair of neighbouring characters. */
export function contentWords(text: string): string[] {
  if (isPlain(text)) return stems(text)
  return text.split(UNSPACED_RUN).flatMap((part, index) => (index % 2 === 1 ? characterPairs(part) : stems(part)))
}

export function sharesContentWord(a: string, b: string): boolean {
  const known = new Set(contentWords(a))
  return contentWords(b).some((word) => known.has(word))
}

const MOST_STEMS_KEPT = 50_000

const stemOf = memoize((word: string): string => {
  if (STOP_WORDS.has(word) || HIRAGANA.test(word)) return ''
  // The stemmer's patterns are slow on long runs, and no English word is this long.
  return word.length > 30 ? word : stemmer(word.replace(/^-/, ''))
}, MOST_STEMS_KEPT)

function stems(text: string): string[] {
  return words(text).map(stemOf).filter(Boolean)
}

function characterPairs(run: string): string[] {
  const characters = [...run.normalize('NFKC')]
  return characters.length === 1 ? characters : characters.slice(1).map((second, index) => characters[index] + second)
}

const WORD = /\w{4,}/g
const JOINT = /_+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/
const COMPOUND = /_|[a-zA-Z\d][A-Z][a-z]|[a-z][A-Z]/

/** Content words, and the parts of identifiers, so that "retry limit" finds `retryLimit` and `RETRY_LIMIT`. */
export function searchTerms(text: string): string[] {
  if (!COMPOUND.test(text)) return contentWords(text)
  const parts = (text.match(WORD) ?? []).filter((word) => COMPOUND.test(word)).flatMap((word) => word.split(JOINT))
  return contentWords(parts.length > 0 ? `${text} ${parts.join(' ')}` : text)
}
