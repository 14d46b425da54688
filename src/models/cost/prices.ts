import type { ModelSettings, Price } from '../../settings/model-settings.js'
import type { Usage } from '../model.js'
import { PROVIDERS, splitSpec } from '../providers/spec.js'

export const PRICES_DATED = '2026-12'
export const CACHE_READ_FACTOR = 0.1
export const CACHE_WRITE_FACTOR = 1.25
const BATCH_FACTOR = 0.5

/** The user's price, else the list price. Unknown for any other model, and for a summarizer that is no model. */
export function priceOf(spec: string, settings?: ModelSettings, promptTokens = 0): Price | undefined {
  if (settings?.price) return settings.price
  const parsed = splitSpec(spec)
  return parsed && PROVIDERS[parsed.provider].listPrice(parsed.model, promptTokens)
}

/** Dollars for one call. A total of many calls would wrongly be priced as one long prompt. */
export function costOf(
  spec: string,
  settings: ModelSettings | undefined,
  usage: Usage,
  batched = false,
): number | undefined {
  const price = priceOf(spec, settings, usage.input + usage.cacheRead + usage.cacheWrite)
  if (!price) return undefined
  const millionths =
    usage.input * price.input +
    usage.cacheRead * (price.cacheRead ?? price.input * CACHE_READ_FACTOR) +
    usage.cacheWrite * (price.cacheWrite ?? price.input * CACHE_WRITE_FACTOR) +
    usage.output * price.output
  return (millionths * (batched ? BATCH_FACTOR : 1)) / 1e6
}
