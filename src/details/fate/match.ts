import { FATES, type Fate } from './fate.js'
import type { Sentence } from './sentences.js'

/** Sentences of one block that are read together, the main one first. */
export type Passage = readonly [Sentence, ...Sentence[]]

export interface Match {
  fate: Fate
  /** How much of the claim it says, from 0 to 1. It orders matches, and is no probability. */
  support: number
  passage?: Passage
}

/** The best fate, and within it the most support. */
export function bestOf(matches: readonly Match[]): Match {
  const lead = (a: Match, b: Match): number => FATES.indexOf(b.fate) - FATES.indexOf(a.fate) || a.support - b.support
  return matches.reduce((best, match) => (lead(match, best) > 0 ? match : best), { fate: 'lost', support: 0 })
}

/** Highest score first. Ties go by the terms, so that neither a sentence's place nor its inflections matter. */
export function rankSentences(sentences: Iterable<Sentence>, score: (sentence: Sentence) => number): Sentence[] {
  return Array.from(sentences, (sentence) => ({ sentence, score: score(sentence) }))
    .sort((a, b) => b.score - a.score || (a.sentence.sortKey < b.sentence.sortKey ? -1 : 1))
    .map(({ sentence }) => sentence)
}
