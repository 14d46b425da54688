import type { BenchOptions } from '../run/options.js'
import { InputError } from '../support/errors.js'
import { GATE_DEFAULTS } from './defaults.js'
import type { Limits } from './verdict/comparison.js'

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
  /** Writes the baseline over a changed prompt with no gate on a model, and records that. */
  acceptUnmeasured?: boolean
}

/** Laid over options, it leaves a run that calls nothing. */
export const NO_MODEL = {
  summarizer: undefined,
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
