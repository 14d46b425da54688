export const RECALL_DEFAULTS = {
  /** The size of the passages that a large item is cut into. */
  passageTokens: 100,
  /** A message up to this size is kept whole or not at all. */
  wholeMessageTokens: 300,
  /** The share of a match that passes to the next passage on each side, and from there on. */
  neighbourWeight: 0.5,
  /** The weight of how well the stretch of conversation around a passage matches. */
  episodeWeight: 0.5,
  /** The weight of what is worth keeping whatever the query: names, values, and the user's instructions. */
  salienceWeight: 0.1,
  /** The weight of being recent. */
  recencyWeight: 0.1,
}

export type RecallParameters = typeof RECALL_DEFAULTS
