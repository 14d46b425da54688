import type { ModelRole } from '../models/model.js'
import { type ModelsOptions, openModels } from '../models/open-models.js'
import { EXTRACTIVE, isRecorded, NO_JUDGE } from '../settings/model-settings.js'
import { withDefaults } from '../settings/settings.js'
import type { BenchOptions, CallOptions } from './options.js'

type Roles = Pick<BenchOptions, 'summarizer' | 'reader' | 'judges' | 'probeWriter'>

/** Each model that is named, with its role. No other is ever called. */
export function modelsOf({ summarizer, reader, judges = [], probeWriter }: Roles): [string, ModelRole][] {
  const named: [string | undefined, ModelRole][] = [
    [summarizer === EXTRACTIVE || isRecorded(summarizer ?? '') ? undefined : summarizer, 'summarizer'],
    [reader, 'reader'],
    ...judges
      .filter((judge) => judge !== NO_JUDGE && !isRecorded(judge))
      .map((judge): [string, ModelRole] => [judge, 'judge']),
    [probeWriter, 'probe-writer'],
  ]
  return named.filter((entry): entry is [string, ModelRole] => entry[0] !== undefined)
}

export function modelsOptions(options: CallOptions): ModelsOptions {
  const {
    models: settings,
    cacheDir,
    timeout,
    cacheOnly,
    recording,
    maxCost,
    batch,
    signal,
    concurrency,
    retries,
  } = withDefaults(options)
  return {
    ...{ settings, cacheOnly, recording, maxCost, batch, signal, concurrency, retries },
    cacheDir: cacheDir === false ? undefined : cacheDir,
    timeoutSeconds: timeout,
  }
}

/** Throws on a missing key or price, before there is a folder to clear away or a bill. Calls and writes nothing. */
export function checkModels(options: BenchOptions): void {
  const models = openModels({ ...modelsOptions(options), signal: undefined, runDir: options.out ?? 'runs' })
  for (const [spec, role] of modelsOf(options)) models.ask(spec, role)
}
