import { memoizeWeakly } from '../../support/collections.js'
import type { Claim, FateFinding } from './fate.js'
import { toMatcher } from './matcher.js'
import { blockReader } from './reading/block.js'
import { type Rarity, rarityIn } from './reading/rarity.js'
import { findVerbatim } from './verbatim.js'

/** `fateOnly` saves the search for the closest passage of a claim that is lost. */
export type FindFate = (claim: Claim, blocks: readonly string[], options?: { fateOnly?: boolean }) => FateFinding

/**
 * Make one for each session. `history` has the text of each message, without tool output, and tells which words are
 * rare. Work on a block and on a claim is remembered, so pass the same claim object for every context.
 */
export function fateFinder(history: readonly string[]): FindFate {
  let rarity: Rarity | undefined
  const read = blockReader()
  const matcherOf = memoizeWeakly((claim: Claim) => {
    rarity ??= rarityIn(history)
    return toMatcher(claim, rarity)
  })
  return (claim, texts, { fateOnly } = {}) => {
    const verbatim = findVerbatim(claim, texts)
    if (verbatim !== undefined) return { fate: 'kept', support: 1, passage: verbatim }
    const [matcher, blocks] = [matcherOf(claim), texts.map(read)]
    const found = matcher.match(blocks)
    const { fate, support, passage } = found.passage || fateOnly ? found : matcher.nearest(blocks)
    return { fate, support, passage: passage?.map(({ text }) => text).join(' … ') }
  }
}
