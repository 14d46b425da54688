import { expandMatrix, type MatrixOptions } from '../api/bench-matrix.js'
import type { ModelSettings } from '../models/model.js'
import type { BenchOptions } from '../run/options.js'
import { InputError } from '../support/errors.js'
import { readText } from '../support/read-text.js'
import type { Flags } from './flags.js'

/** The library's options for a command line: the config file's, overridden by each flag that was given. */
export async function matrixOptions(paths: readonly string[], flags: Flags): Promise<MatrixOptions> {
  const config = flags.config ? (await import('../settings/read-config.js')).readConfig(flags.config) : {}
  return overriddenBy(flags, paths, config)
}

export function overriddenBy(flags: Flags, paths: readonly string[], config: MatrixOptions): MatrixOptions {
  const {
    config: _file,
    window,
    judge,
    prompt,
    price = [],
    cache,
    cacheDir,
    summarizer,
    reader,
    strategies,
    ...rest
  } = flags
  const given = {
    ...rest,
    paths: paths.length > 0 ? paths : undefined,
    // A label of the config stands for its strategy with its parameters.
    strategies: strategies?.map(
      (name) =>
        config.strategies?.find((one) => typeof one === 'object' && 'use' in one && (one.label ?? one.use) === name) ??
        name,
    ),
    windows: window,
    judges: judge,
    summarizer: summarizer ?? flags.model,
    reader: reader ?? flags.model,
    prompt: prompt === undefined ? undefined : readText(prompt, 'the prompt'),
    cacheDir: cache === false ? false : cacheDir,
    models: withPrices(config.models, price),
  }
  return { ...config, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) }
}

/** For a command that works with one summarizer and one reader. */
export function singleRun(options: MatrixOptions): BenchOptions {
  const [only, another] = expandMatrix(options)
  if (only && !another) return only
  throw new InputError('The config lists several models, and this command takes one of each. Choose with --model.')
}

function withPrices(models: MatrixOptions['models'], prices: readonly string[]): Record<string, ModelSettings> {
  const priced = { ...models }
  for (const text of prices) {
    const [, spec, input, output] = /^(.+)=\s*(\d*\.?\d+)\s*,\s*(\d*\.?\d+)$/.exec(text) ?? []
    if (!spec) throw new InputError(`--price is "${text}". Write SPEC=IN,OUT, such as openai:my-model=0.5,1.5.`)
    priced[spec] = { ...priced[spec], price: { input: Number(input), output: Number(output) } }
  }
  return priced
}
