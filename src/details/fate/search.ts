import { FATES, type Fate } from './fate.js'
import type { Block } from './searchable-text.js'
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
  /** The most support that the block could give, told without reading its sentences. */
  ceiling(block: Block): number
  /** Below this ceiling, a block cannot keep the claim. */
  leastToKeep: number
  /** False where the block lacks so many terms that the claim is sure to be lost in it. */
  couldSay(block: Block): boolean
  match(block: Block): Match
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
    .sort((a, b) => b.score - a.score || (a.sentence.terms.join() < b.sentence.terms.join() ? -1 : 1))
    .map(({ sentence }) => sentence)
}

/** The best match in the blocks that could say the claim. */
export function searchBlocks(search: Search, blocks: readonly Block[]): Match {
  const likeliestFirst = blocks
    .filter((block) => search.couldSay(block))
    .map((block) => ({ block, ceiling: search.ceiling(block) }))
    .sort((a, b) => b.ceiling - a.ceiling)
  let best = NO_MATCH
  for (const { block, ceiling } of likeliestFirst) {
    if (best.fate === 'unclear' && ceiling < search.leastToKeep) break
    best = bestOf([best, search.match(block)])
    if (best.fate === 'kept') break
  }
  return best
}

/** For a claim that is lost: what comes closest in the block that has most of it. */
export function nearestMatch(search: Search, blocks: readonly Block[]): Match {
  const ceilings = blocks.map((block) => search.ceiling(block))
  const most = ceilings.reduce((a, b) => Math.max(a, b), 0)
  const block = blocks[ceilings.indexOf(most)]
  return block && most > 0 ? search.match(block) : NO_MATCH
}
