import { stemmer } from 'stemmer'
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
const knownStems = new Map<string, string>()

function stems(text: string): string[] {
  const found: string[] = []
  for (const word of words(text)) {
    let stem = knownStems.get(word)
    if (stem === undefined) {
      // The stemmer's patterns are slow on long runs, and no English word is this long.
      stem =
        STOP_WORDS.has(word) || HIRAGANA.test(word) ? '' : word.length > 30 ? word : stemmer(word.replace(/^-/, ''))
      if (knownStems.size >= MOST_STEMS_KEPT) knownStems.clear()
      knownStems.set(word, stem)
    }
    if (stem) found.push(stem)
  }
  return found
}

function characterPairs(run: string): string[] {
  const characters = [...run.normalize('NFKC')]
  return characters.length === 1 ? characters : characters.slice(1).map((second, index) => characters[index] + second)
}
