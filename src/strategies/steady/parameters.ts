export const STEADY_DEFAULTS = {
  /** The share of the room that the digest gets at a reset. */
  digestShare: 0.6,
  /** The most that it gets, so that a large window goes to whole turns. */
  digestTokens: 24_000,
  /** The most of the digest that the standing details take. */
  detailShare: 0.5,
  /** The share of the room for what a new request recalls. */
  recallShare: 0.12,
  /** The most that a request recalls. It is paid in full, as no cache holds it. */
  recallTokens: 2000,
  /** The share of that for a step within a tool loop. */
  stepShare: 0.3,
  /** The share of the turns' room that stays whole when results are shortened, and at a reset. */
  keepShare: 0.3,
}

export type SteadyParameters = typeof STEADY_DEFAULTS
