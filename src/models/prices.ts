import type * as PriceTable from '@pydantic/genai-prices'
import type { ModelSettings, Price } from '../settings/model-settings.js'
import { memoize } from '../support/collections.js'
import { requirePackage } from '../support/this-package.js'
import type { Usage } from './model.js'
import { baseUrlOf, PROVIDERS, splitSpec } from './providers/endpoint.js'

/** When the pinned version of the table was published. */
export const PRICES_DATED = '2026-10'

const ratesOf = memoize((vendor: string) =>
  memoize((model: string) => {
    // Loaded on first use, since an offline run needs no price. It reads only the table that it ships with.
    const { calcPrice }: typeof PriceTable = requirePackage('@pydantic/genai-prices')
    return calcPrice({}, model, { providerId: vendor })?.model_price
  }),
)

/** The vendor's published price for a prompt of this length. */
function listPrice(vendor: string, model: string, promptTokens: number): Required<Price> | undefined {
  const rates = ratesOf(vendor)(model)
  const [input, output, cacheRead, cacheWrite] = ['input', 'output', 'cache_read', 'cache_write'].map((kind) => {
    const rate = rates?.[`${kind}_mtok`]
    if (typeof rate !== 'object') return rate
    return rate.tiers.findLast(({ start }) => promptTokens > start)?.price ?? rate.base
  })
  if (input === undefined || output === undefined) return undefined
  // Where the vendor lists no price for its cache, those tokens are ordinary input.
  return { input, output, cacheRead: cacheRead ?? input, cacheWrite: cacheWrite ?? input }
}

const BATCH_FACTOR = 0.5

/**
 * The user's price, else the list price. Unknown for any other model, and for a summarizer that is no model.
 * Cache prices that the user leaves out stand to the input price as Claude's listed ones do.
 */
export function priceOf(spec: string, settings?: ModelSettings, promptTokens = 0): Required<Price> | undefined {
  const listed = vendorPrice(spec, settings, promptTokens)
  if (!settings?.price) return listed
  const { input, output, cacheRead, cacheWrite } = settings.price
  const { provider } = splitSpec(spec) ?? {}
  // A report must not depend on which server is set at the time.
  const { read, write } = cacheShares(provider && !PROVIDERS[provider].selfHosted ? listed : undefined)
  return { input, output, cacheRead: cacheRead ?? input * read, cacheWrite: cacheWrite ?? input * write }
}

/** What a prompt cache charges, as shares of the input price. The usual ones where the model's own are not known. */
export function cacheShares(price?: Required<Omit<Price, 'output'>>): { read: number; write: number } {
  if (!price?.input) return { read: 0.1, write: 1.25 }
  return { read: price.cacheRead / price.input, write: price.cacheWrite / price.input }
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
