import { memoize, sum, unique } from '../../support/collections.js'
import { searchTerms } from '../../text/search-terms.js'
import type { Claim, FateFinding } from './fate.js'

const KEPT_FROM = 0.55
const LOST_BELOW = 0.3

export type FindFate = (claim: Claim, blocks: readonly string[]) => FateFinding

/**
 * Make one for each session. `history` has the text of each message, and tells which words are rare. Work on a block
 * and on a claim is remembered, so pass the same claim object for every context.
 */
export function fateFinder(history: readonly string[]): FindFate {
  const holders = new Map<string, number>()
  for (const text of history)
    for (const term of new Set(searchTerms(text))) holders.set(term, (holders.get(term) ?? 0) + 1)
  const weight = (term: string): number => Math.log(1 + (history.length + 1) / (holders.get(term) ?? 1))
  const sentencesOf = memoize((block: string) =>
    block.split(/\n|(?<=[.!?])\s/).map((text) => ({ text, terms: new Set(searchTerms(text)) })),
  )
  return (claim, blocks) => {
    const wordings = 'statement' in claim ? [claim.statement] : claim.answers
    let best: Omit<FateFinding, 'fate'> = { support: 0 }
    for (const wording of wordings) {
      const terms = unique(searchTerms(wording))
      const total = sum(terms.map(weight))
      for (const sentence of blocks.flatMap(sentencesOf)) {
        const support = sum(terms.filter((term) => sentence.terms.has(term)).map(weight)) / total
        if (support > best.support) best = { support, passage: sentence.text.trim() }
      }
    }
    return { ...best, fate: best.support >= KEPT_FROM ? 'kept' : best.support < LOST_BELOW ? 'lost' : 'unclear' }
  }
}
