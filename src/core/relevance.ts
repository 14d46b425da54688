export const RELEVANCE_FLOOR_MIN = 0.125
export const RELEVANCE_FLOOR_MAX = 0.43
export const RELEVANCE_FLOOR_CURVE = 2

/** As published, this sees no numbers, no words under four letters and no script but ASCII. */
export function contentTokens(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[a-z][a-z0-9]{3,}/g))
}

/** The share of the query's words that are among the text's. */
export function relevanceToQuery(text: string, queryTokens: ReadonlySet<string>): number {
  if (queryTokens.size === 0) return 0
  const among = contentTokens(text)
  return [...queryTokens].filter((token) => among.has(token)).length / queryTokens.size
}

/** The relevance that an older turn needs. It rises as the history fills the budget. */
export function scaledRelevanceFloor(
  utilization: number,
  min = RELEVANCE_FLOOR_MIN,
  max = RELEVANCE_FLOOR_MAX,
  curve = RELEVANCE_FLOOR_CURVE,
): number {
  return min + (max - min) * Math.min(1, Math.max(0, utilization)) ** curve
}
