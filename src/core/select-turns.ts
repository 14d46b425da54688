import { contentTokens, scaledRelevanceFloor } from './relevance.js'
import { DEFAULT_ENCODING, type EstimatorOptions } from './tokens.js'

interface HasQa {
  qa: string
}

export interface SelectRelevantTurnsOptions extends EstimatorOptions {
  historyBudget: number
  keepRecent?: number
  floorMin?: number
  floorMax?: number
  floorCurve?: number
}

/** The turns' texts, and for each word the turns that have it. */
interface WordIndex {
  qas: string[]
  holders: Map<string, number[]>
}

const indexByFirstTurn = new WeakMap<HasQa, WordIndex>()

/** A history mostly grows at its end, so its index is kept, and made anew only when an earlier turn has changed. */
function wordIndexOf(turns: readonly HasQa[]): WordIndex {
  const [first] = turns
  const known = first && indexByFirstTurn.get(first)
  const isValid = known && turns.every(({ qa }, at) => at >= known.qas.length || qa === known.qas[at])
  const index: WordIndex = isValid ? known : { qas: [], holders: new Map() }
  if (first && !isValid) indexByFirstTurn.set(first, index)
  for (const { qa } of turns.slice(index.qas.length)) {
    for (const word of contentTokens(qa)) {
      const holders = index.holders.get(word)
      if (holders) holders.push(index.qas.length)
      else index.holders.set(word, [index.qas.length])
    }
    index.qas.push(qa)
  }
  return index
}

/** `relevanceToQuery` of each turn's `qa`, without reading every turn again for every query. */
export function turnRelevances(turns: readonly HasQa[], query: string): number[] {
  const { holders } = wordIndexOf(turns)
  const queryTokens = contentTokens(query)
  const found = turns.map(() => 0)
  for (const token of queryTokens) {
    for (const at of holders.get(token) ?? []) if (at < turns.length) found[at] = (found[at] ?? 0) + 1
  }
  return found.map((count) => count && count / queryTokens.size)
}

/** How many turns are older than the recent ones, and the relevance that they need. */
export function relevanceBar(
  turns: readonly HasQa[],
  options: SelectRelevantTurnsOptions,
): { older: number; floor: number } {
  const { estimateTokens, historyBudget, encoding = DEFAULT_ENCODING, keepRecent = 2 } = options
  const older = Math.max(0, turns.length - keepRecent)
  let olderTokens = 0
  for (const [index, { qa }] of turns.entries()) {
    // Past the budget the floor is at its maximum, whatever the rest weighs.
    if (index >= older || olderTokens >= historyBudget) break
    olderTokens += estimateTokens(qa, encoding)
  }
  const utilization = historyBudget > 0 ? olderTokens / historyBudget : 0
  return { older, floor: scaledRelevanceFloor(utilization, options.floorMin, options.floorMax, options.floorCurve) }
}

/** The newest turns, and each older one that shares enough words with the query. It enforces no budget. */
export function selectRelevantTurns<T extends HasQa>(
  turns: readonly T[],
  query: string,
  options: SelectRelevantTurnsOptions,
): T[] {
  const { older, floor } = relevanceBar(turns, options)
  const relevances = turnRelevances(turns, query)
  return turns.filter((_, index) => index >= older || (relevances[index] ?? 0) >= floor)
}

/** The newest turns whose `qa` fits. The newest of all always stays. */
export function selectNaiveTurns<T extends HasQa>(
  turns: readonly T[],
  historyBudget: number,
  { estimateTokens, encoding = DEFAULT_ENCODING }: EstimatorOptions,
): T[] {
  let used = 0
  const firstLeftOut = turns.findLastIndex(({ qa }, index) => {
    used += estimateTokens(qa, encoding)
    return used > historyBudget && index < turns.length - 1
  })
  return turns.slice(firstLeftOut + 1)
}
