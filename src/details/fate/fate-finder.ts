import { memoizeWeakly } from '../../support/collections.js'
import type { Claim, FateFinding } from './fate.js'
import { toMatcher } from './matcher.js'
import { blockReader } from './reading/block.js'
import { type Rarity, rarityIn } from './reading/rarity.js'
import { findVerbatim } from './verbatim.js'

export type FindFate = (claim: Claim, blocks: readonly string[]) => FateFinding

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
  return (claim, blocks) => {
    const verbatim = findVerbatim(claim, blocks)
    if (verbatim !== undefined) return { fate: 'kept', support: 1, passage: verbatim }
    const { fate, support, passage } = matcherOf(claim)(blocks.map(read))
    return { fate, support, passage: passage?.map(({ text }) => text).join(' … ') }
  }
}
