import { memoize } from '../../support/collections.js'
import { isValue, termSetOf } from './terms.js'

/** How much a term tells: near 0 if it is everywhere, 1 if a single message has it, and double for a value. */
export type Rarity = (term: string) => number

/** The start of a long text shows its vocabulary well enough. */
const SAMPLED_CHARACTERS = 4000
/** In a short history, a word that comes twice is not yet common. */
const ASSUMED_TEXTS = 30
/** Above 1, since a session's everyday words stand in every summary of it. */
const STEEPNESS = 1.5

export function rarityIn(history: readonly string[]): Rarity {
  const said = history.filter(Boolean)
  const holders = new Map<string, number>()
  for (const text of said)
    for (const term of termSetOf(text.slice(0, SAMPLED_CHARACTERS))) holders.set(term, (holders.get(term) ?? 0) + 1)
  const texts = said.length + ASSUMED_TEXTS
  return memoize((term) => {
    const rarity = Math.log(texts / (holders.get(term) ?? 1)) / Math.log(texts)
    return rarity ** STEEPNESS * (isValue(term) ? 2 : 1)
  })
}
