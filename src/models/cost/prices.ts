import type { ModelSettings, Price, Usage } from '../model.js'
import { parseSpec } from '../providers/spec.js'

export const PRICES_DATED = '2026-12'
export const CACHE_READ_FACTOR = 0.1
export const CACHE_WRITE_FACTOR = 1.25
const BATCH_FACTOR = 0.5

interface ListPrice {
  usual: Price
  longPrompt?: { above: number; price: Price }
}

const ANTHROPIC_PRICES = new Map<string, ListPrice>([
  [
    'claude-haiku-5-5',
    { usual: { input: 0.1, output: 0.5 }, longPrompt: { above: 100_000, price: { input: 0.5, output: 2.5 } } },
  ],
  ['claude-haiku-4-5', { usual: { input: 1, output: 5 } }],
  ['claude-sonnet-5-5', { usual: { input: 2, output: 10 } }],
  ['claude-sonnet-5-6', { usual: { input: 2, output: 10 } }],
  ['claude-opus-5-5', { usual: { input: 4, output: 20 } }],
])

/** The user's price, else the list price. Unknown for any other model, and for a summarizer that is no model. */
export function priceOf(spec: string, settings?: ModelSettings, promptTokens = 0): Price | undefined {
  if (settings?.price) return settings.price
  if (!/^\s*anthropic\s*:\s*\S/i.test(spec)) return undefined
  const listed = ANTHROPIC_PRICES.get(parseSpec(spec).model.replace(/-\d{8}$/, ''))
  return listed?.longPrompt && promptTokens > listed.longPrompt.above ? listed.longPrompt.price : listed?.usual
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
