import type { BenchOptions } from '../run/options.js'
import { InputError } from '../support/errors.js'
import type { Limits } from './verdict/comparison.js'

/** This file imports nothing, so that `--help` can show these without loading the library. */
export const GATE_DEFAULTS = {
  /** The published `compact` shows the summarizer too little of a long session for a prompt to matter. */
  strategy: 'compact-rolling',
  /** For two prompts on the bundled data: 10 of its 12 sessions compact, and the example prompts are recorded. */
  bundledWindow: 24_576,
  baseline: 'runs/baseline',
  margin: 0.05,
  maxCostIncrease: 0.25,
  /** With a model: the most in a gate on two prompts, and those of a baseline. */
  repeats: 4,
} as const

/** A gate on two prompts asks for its verdict at each of these numbers of repeats, until it has one. */
export const STAGES = [1, 2, GATE_DEFAULTS.repeats]

/** With which each bound that is shown holds by itself. */
export const CONFIDENCE = 0.95

export interface CompareOptions extends Partial<Limits> {
  /** The folder for the reports; by default a new one under runs/. */
  out?: string
}

export interface GateOptions extends Omit<BenchOptions, 'shard'>, CompareOptions {
  /** A file to read `prompt` from. */
  promptFile?: string
  /** The text of the prompt to compare with; by default the built-in one. */
  against?: string
  /** Where to read `against` from: a file, `git:REF` for `promptFile` at that revision, or `git:REF:path`. */
  againstFile?: string
  /** The folder of a baseline or of a full run. With neither this nor a prompt, runs/baseline. */
  baseline?: string
}

export interface UpdateOptions extends GateOptions {
  /** Writes the baseline over a changed prompt that no model has read. */
  acceptUnmeasured?: boolean
  /** Writes the baseline although the present settings do worse than it. */
  acceptRegression?: boolean
}

/** Laid over options, it leaves a run that calls nothing. */
export const NO_MODEL = {
  summarizer: 'extractive',
  reader: undefined,
  judges: undefined,
  probeWriter: undefined,
  batch: undefined,
}

export function limitsOf(options: Partial<Limits>): Limits {
  const { margin = GATE_DEFAULTS.margin, maxCostIncrease = GATE_DEFAULTS.maxCostIncrease } = options
  if (!(margin >= 0 && margin < 1)) {
    throw new InputError(`--margin is ${margin}. Give a share from 0 to below 1, such as 0.05 or 5%.`)
  }
  if (!(maxCostIncrease >= 0 && Number.isFinite(maxCostIncrease))) {
    throw new InputError(`--max-cost-increase is ${maxCostIncrease}. Give a share from 0 up, such as 0.25 or 25%.`)
  }
  return { margin, maxCostIncrease }
}
