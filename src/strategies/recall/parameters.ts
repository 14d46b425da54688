/** Weights are relative to the best match for the query, which counts 1. */
export const RECALL_DEFAULTS = {
  /** The size of the passages that a large item is cut into. */
  passageTokens: 50,
  /** A message up to this size is kept whole or not at all. */
  wholeMessageTokens: 200,
  /** Until this share of the room is spent, a longer message is kept whole too. */
  wholeShare: 0.25,
  /** The share of the room that the user's standing instructions take without competing for it. */
  instructionShare: 0.1,
  /** How much of a match passes to the passages beside it. */
  neighbourWeight: 0.5,
  /** For how well the stretch of conversation around a passage matches. */
  episodeWeight: 0.5,
  /** For taking up the subject of a best match later on, as a correction does. */
  followUpWeight: 0.25,
  /** For being from a date that the query names. */
  dateWeight: 0.5,
  /** For being said by a person, and for bringing new words into the session. */
  salienceWeight: 0.3,
  /** For holding paths and identifiers that recur. */
  nameWeight: 0.75,
  /** For being recent. */
  recencyWeight: 0.1,
}

export type RecallParameters = typeof RECALL_DEFAULTS
