import type { ModelsOptions } from '../models/open-models.js'
import { DEFAULTS } from './defaults.js'
import type { CallOptions } from './options.js'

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
