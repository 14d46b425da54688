/** This file imports nothing, so that `--help` can show these without loading the library. */
export const GATE_DEFAULTS = {
  /** The published `compact` shows the summarizer too little of a long session for a prompt to matter. */
  strategy: 'compact-rolling',
  baseline: 'runs/baseline',
  margin: 0.05,
  maxCostIncrease: 0.25,
  /** With a model. The fewest at which scripts/calibrate-gate.ts passes a harmless change four times in five. */
  repeats: 4,
} as const

/** With which each bound holds by itself. */
export const CONFIDENCE = 0.95
