import { FATES, type Fate } from './fate.js'
import type { SearchableText } from './searchable-text.js'
import type { Sentence } from './sentences.js'
import type { Wording } from './wording.js'

/** Sentences of one block that are read together, the main one first. */
export type Passage = readonly [Sentence, ...Sentence[]]

export interface Match {
  fate: Fate
  support: number
  passage?: Passage
}

/** One way for a context to say a claim. */
export interface Search {
  /** A text with less than the `least` share of its weight cannot say the claim, and is not read. */
  sought: Wording
  least: number
  /** Texts that have more of it are read first. */
  subject?: Wording
  match(text: SearchableText): Match
}

/** The best fate, and within it the most support. */
export function bestOf(matches: readonly Match[]): Match {
  const lead = (a: Match, b: Match): number => FATES.indexOf(b.fate) - FATES.indexOf(a.fate) || a.support - b.support
  return matches.reduce((best, match) => (lead(match, best) > 0 ? match : best), { fate: 'lost', support: 0 })
}

/** Highest score first. Ties go by the terms, so that neither a sentence's place nor its inflections matter. */
export function rankSentences(sentences: Iterable<Sentence>, score: (sentence: Sentence) => number): Sentence[] {
  return Array.from(sentences, (sentence) => ({ sentence, score: score(sentence) }))
    .sort((a, b) => b.score - a.score || (a.sentence.terms.join() < b.sentence.terms.join() ? -1 : 1))
    .map(({ sentence }) => sentence)
}
