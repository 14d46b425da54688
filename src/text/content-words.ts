import { stemmer } from 'stemmer'
import { memoize } from '../support/collections.js'
import { isPlain, UNSPACED, words } from './normalise.js'
import { STOP_WORDS } from './stop-words.js'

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
