import type { ModelSettings, Price } from '../../settings/model-settings.js'
import type { Usage } from '../model.js'
import { baseUrlOf, PROVIDERS, splitSpec } from '../providers/spec.js'
import { listPrice } from './list-prices.js'

export { PRICES_DATED } from './list-prices.js'

/** The usual shares of the input price, for a model whose own are not known. */
export const CACHE_READ_FACTOR = 0.1
export const CACHE_WRITE_FACTOR = 1.25
const BATCH_FACTOR = 0.5

/**
 * The user's price, else the list price. Unknown for any other model, and for a summarizer that is no model.
 * Cache prices that the user leaves out stand to the input price as the model's listed ones do.
 */
export function priceOf(spec: string, settings?: ModelSettings, promptTokens = 0): Required<Price> | undefined {
  const listed = vendorPrice(spec, settings, promptTokens)
  if (!settings?.price) return listed
  const { input, output, cacheRead, cacheWrite } = settings.price
  const [readFactor, writeFactor] = listed?.input
    ? [listed.cacheRead / listed.input, listed.cacheWrite / listed.input]
    : [CACHE_READ_FACTOR, CACHE_WRITE_FACTOR]
  return { input, output, cacheRead: cacheRead ?? input * readFactor, cacheWrite: cacheWrite ?? input * writeFactor }
}

function vendorPrice(spec: string, settings: ModelSettings | undefined, promptTokens: number) {
  const parsed = splitSpec(spec)
  if (!parsed) return undefined
  const { selfHosted, baseUrl, priceList } = PROVIDERS[parsed.provider]
  // A server of the user's own may give any name to any model, at any price.
  if (selfHosted && baseUrlOf(spec, settings).origin !== new URL(baseUrl).origin) return undefined
  return listPrice(priceList, parsed.model, promptTokens)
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
    usage.cacheRead * price.cacheRead +
    usage.cacheWrite * price.cacheWrite +
    usage.output * price.output
  return (millionths * (batched ? BATCH_FACTOR : 1)) / 1e6
}
