import type * as PriceTable from '@pydantic/genai-prices'
import type { Price } from '../../settings/model-settings.js'
import { memoize } from '../../support/collections.js'
import { requirePackage } from '../../support/require-package.js'

/** That of the pinned table. */
export const PRICES_DATED = '2026-12'

const ratesOf = memoize((vendor: string) =>
  memoize((model: string) => {
    // Loaded on first use, since an offline run needs no price. It reads only the table that it ships with.
    const { calcPrice }: typeof PriceTable = requirePackage('@pydantic/genai-prices')
    return calcPrice({}, model, { providerId: vendor })?.model_price
  }),
)

/** The vendor's published price for a prompt of this length. */
export function listPrice(vendor: string, model: string, promptTokens: number): Required<Price> | undefined {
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
