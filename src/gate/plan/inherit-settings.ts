import type { StrategyChoice } from '../../run/options.js'
import { unique } from '../../support/collections.js'
import { asChosen, type Stored } from '../baseline/read-stored.js'
import type { GateOptions } from '../options.js'

/**
 * Fills what the options leave open from a baseline. Never a model, which only the caller may name, and never the
 * prompt's text or a default parameter, since changes to those are what the baseline is there to catch.
 */
export function inheritSettings<T extends GateOptions>(options: T, { scores, sources }: Stored): T {
  const {
    strategies,
    windows,
    outputReserve,
    repeats,
    seed,
    plant,
    limit,
    redact,
    tokenizer,
    encoding,
    priceAs,
    models,
  } = scores.settings
  const stored = sources?.strategies ?? asChosen(strategies)
  const byLabel = (choice: StrategyChoice): StrategyChoice =>
    stored.find(({ label, use }) => label === choice && label !== use) ?? choice
  const specs = unique(Object.keys({ ...models, ...options.models }))
  const inherited: GateOptions = {
    ...{ windows, outputReserve, repeats, seed, plant, limit, redact, tokenizer, encoding, priceAs },
    paths: options.sessions ? undefined : sources?.paths,
    probes: sources?.probes,
    promptFile: options.prompt === undefined ? sources?.promptFile : undefined,
  }
  return {
    ...options,
    ...Object.fromEntries(Object.entries(inherited).filter(([name]) => options[name as keyof T] === undefined)),
    strategies: options.strategies?.map(byLabel) ?? stored,
    models: Object.fromEntries(specs.map((spec) => [spec, { ...models[spec], ...options.models?.[spec] }])),
  }
}
