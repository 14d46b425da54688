import { contentTokens, scaledRelevanceFloor, shareFound } from './relevance.js'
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

const wordsByTurn = new WeakMap<HasQa, { qa: string; words: Set<string> }>()

/** `relevanceToQuery` of the turn's `qa`, without splitting the turn into words again for every query. */
export function turnRelevance(turn: HasQa, queryTokens: ReadonlySet<string>): number {
  let known = wordsByTurn.get(turn)
  if (known?.qa !== turn.qa) {
    known = { qa: turn.qa, words: contentTokens(turn.qa) }
    wordsByTurn.set(turn, known)
  }
  return shareFound(queryTokens, known.words)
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
  const queryTokens = contentTokens(query)
  return turns.filter((turn, index) => index >= older || turnRelevance(turn, queryTokens) >= floor)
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
