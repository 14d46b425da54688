/** This file imports nothing, so that `--help` can show these without loading the library. */
export const GATE_DEFAULTS = {
  /** The published `compact` shows the summarizer too little of a long session for a prompt to matter. */
  strategy: 'compact-rolling',
  baseline: 'runs/baseline',
  margin: 0.05,
  maxCostIncrease: 0.25,
  /** With a model: the most in a gate on two prompts, and those of a baseline. */
  repeats: 4,
} as const

/** A gate on two prompts asks for its verdict at each of these numbers of repeats, until it has one. */
export const LOOKS = [1, 2, GATE_DEFAULTS.repeats]

/** With which each bound that is shown holds by itself. */
export const CONFIDENCE = 0.95
