import { expect, it } from 'vitest'
import { costOf, priceOf } from './prices.js'

const MILLION_EACH = { input: 1e6, cacheRead: 1e6, cacheWrite: 1e6, output: 1e6 }

it("prices the cache at each model's own rates, and a batch at half", () => {
  expect(costOf('anthropic:claude-haiku-4-5', undefined, MILLION_EACH)).toBeCloseTo(1 + 0.1 + 1.25 + 5)
  expect(costOf('anthropic:claude-opus-5-5', undefined, MILLION_EACH)).toBeCloseTo(4 + 0.2 + 5 + 20)
  expect(costOf('anthropic:claude-opus-5-5', undefined, MILLION_EACH, true)).toBeCloseTo(14.6)
})

it("fills a user's price with the model's own cache shares, else a tenth and a quarter more", () => {
  const price = { input: 2, output: 0 }
  expect(priceOf('anthropic:claude-opus-5-5', { price })).toMatchObject({ cacheRead: 0.1, cacheWrite: 2.5 })
  expect(priceOf('anthropic:mine', { price })).toMatchObject({ cacheRead: 0.2, cacheWrite: 2.5 })
  expect(costOf('openai:any', { price: { ...price, cacheRead: 0.5, cacheWrite: 0 } }, MILLION_EACH)).toBe(2.5)
})

it('knows dated names and the rate for long prompts', () => {
  expect(priceOf('anthropic:claude-haiku-4-5-20251001')).toMatchObject({ input: 1, output: 5 })
  expect(priceOf('anthropic:claude-haiku-5-5', undefined, 100_000)).toMatchObject({ input: 0.1, output: 0.5 })
  expect(priceOf('anthropic:claude-haiku-5-5', undefined, 100_001)).toMatchObject({ input: 0.5, output: 2.5 })
})

it("gives OpenAI's prices only to OpenAI's own server", () => {
  expect(priceOf('openai:gpt-5', { baseUrl: 'https://api.openai.com/v1' })).toMatchObject({ input: 1.25, output: 10 })
  expect(priceOf('openai:gpt-5', { baseUrl: 'http://127.0.0.1:11434/v1' })).toBeUndefined()
})

it.each(['anthropic:claude-next', 'anthropic:claude-sonnet-5-6', 'openai:claude-haiku-4-5', 'extractive'])(
  'has no price for %s, not 0',
  (spec) => expect(costOf(spec, undefined, MILLION_EACH)).toBeUndefined(),
)
