import { EXTRACTIVE } from '../models/extractive/extractive.js'
import type { ModelRole } from '../models/model.js'
import { type ModelsOptions, openModels } from '../models/open-models.js'
import { DEFAULTS } from './defaults.js'
import type { BenchOptions, CallOptions } from './options.js'

type Roles = Pick<BenchOptions, 'summarizer' | 'reader' | 'judges' | 'probeWriter'>

/** Each model that is named, with its role. No other is ever called. */
export function modelsOf({ summarizer, reader, judges = [], probeWriter }: Roles): [string, ModelRole][] {
  const named: [string | undefined, ModelRole][] = [
    [summarizer === EXTRACTIVE ? undefined : summarizer, 'summarizer'],
    [reader, 'reader'],
    ...judges.map((judge): [string, ModelRole] => [judge, 'judge']),
    [probeWriter, 'probe-writer'],
  ]
  return named.filter((entry): entry is [string, ModelRole] => entry[0] !== undefined)
}

export function modelsOptions(options: CallOptions): ModelsOptions {
  const { models: settings, cacheOnly, maxCost, batch, signal } = options
  return {
    ...{ settings, cacheOnly, maxCost, batch, signal },
    cacheDir: options.cacheDir === false ? undefined : (options.cacheDir ?? DEFAULTS.cacheDir),
    concurrency: options.concurrency ?? DEFAULTS.concurrency,
    retries: options.retries ?? DEFAULTS.retries,
    timeoutSeconds: options.timeout ?? DEFAULTS.timeout,
  }
}

/** Throws on a missing key or price, before there is a folder to clear away or a bill. Calls and writes nothing. */
export function checkModels(options: BenchOptions): void {
  const models = openModels({ ...modelsOptions(options), signal: undefined, runDir: options.out ?? 'runs' })
  for (const [spec, role] of modelsOf(options)) models.ask(spec, role)
}
