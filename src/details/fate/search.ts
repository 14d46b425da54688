import { FATES, type Fate } from './fate.js'
import type { ContextIndex, SearchableText } from './searchable-text.js'
import type { Sentence } from './sentences.js'

/** Sentences of one block that are read together, the main one first. */
export type Passage = readonly [Sentence, ...Sentence[]]

export interface Match {
  fate: Fate
  support: number
  passage?: Passage
}

/** One way for a context to say a claim. */
export interface Search {
  /** The most support that each text could give, told without reading its sentences. */
  ceilings(context: ContextIndex): number[]
  /** Below this ceiling, a text cannot keep the claim. */
  leastToKeep: number
  /** For each text, false where it lacks so many terms that the claim is sure to be lost in it. */
  couldSay(context: ContextIndex): boolean[]
  match(text: SearchableText): Match
}

const NO_MATCH: Match = { fate: 'lost', support: 0 }

/** The best fate, and within it the most support. */
export function bestOf(matches: readonly Match[]): Match {
  const lead = (a: Match, b: Match): number => FATES.indexOf(b.fate) - FATES.indexOf(a.fate) || a.support - b.support
  return matches.reduce((best, match) => (lead(match, best) > 0 ? match : best), NO_MATCH)
}

/** Highest score first. Ties go by the terms, so that neither a sentence's place nor its inflections matter. */
export function rankSentences(sentences: Iterable<Sentence>, score: (sentence: Sentence) => number): Sentence[] {
  return Array.from(sentences, (sentence) => ({ sentence, score: score(sentence) }))
    .sort((a, b) => b.score - a.score || (a.sentence.sortKey < b.sentence.sortKey ? -1 : 1))
    .map(({ sentence }) => sentence)
}

/** The best match in the texts that could say the claim. */
export function searchContext(search: Search, context: ContextIndex): Match {
  const couldSay = search.couldSay(context)
  if (!couldSay.includes(true)) return NO_MATCH
  const ceilings = search.ceilings(context)
  const likeliestFirst = context.texts
    .filter(({ place }) => couldSay[place])
    .map((text) => ({ text, ceiling: ceilings[text.place] ?? 0 }))
    .sort((a, b) => b.ceiling - a.ceiling)
  let best = NO_MATCH
  for (const { text, ceiling } of likeliestFirst) {
    if (best.fate === 'unclear' && ceiling < search.leastToKeep) break
    best = bestOf([best, search.match(text)])
    if (best.fate === 'kept') break
  }
  return best
}

/** For a claim that is lost: what comes closest in the text that has most of it. */
export function nearestMatch(search: Search, context: ContextIndex): Match {
  const ceilings = search.ceilings(context)
  const most = ceilings.reduce((a, b) => Math.max(a, b), 0)
  const text = context.texts[ceilings.indexOf(most)]
  return text && most > 0 ? search.match(text) : NO_MATCH
}
