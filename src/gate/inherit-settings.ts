import type { StrategyChoice } from '../run/options.js'
import { unique } from '../support/collections.js'
import type { GateOptions } from './options.js'
import { type Stored, withoutDefaults } from './read-stored.js'

/**
 * Fills what the options leave open from a baseline. Never a model, which only the caller may name, and never the
 * prompt's text or a default parameter, since changes to those are what the baseline is there to catch.
 */
export async function inheritSettings<T extends GateOptions>(options: T, { scores, sources }: Stored): Promise<T> {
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
  const stored = sources?.strategies ?? (await withoutDefaults(strategies))
  if (!sources && !options.strategies) {
    for (const { label, parameters } of stored.filter((one) => Object.keys(one.parameters).length > 0)) {
      options.onWarning?.(
        `${label} keeps ${JSON.stringify(parameters)} from ${scores.name}. To try today's defaults, name it in --strategies.`,
      )
    }
  }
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
