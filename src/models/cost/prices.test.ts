import { expect, it } from 'vitest'
import { costOf, priceOf } from './prices.js'

it('prices cache reads at a tenth, cache writes at a quarter more, and a batch at half', () => {
  const usage = { input: 1e6, cacheRead: 1e6, cacheWrite: 1e6, output: 1e6 }
  expect(costOf('anthropic:claude-sonnet-5-6', undefined, usage)).toBeCloseTo(2 + 0.2 + 2.5 + 10)
  expect(costOf('anthropic:claude-sonnet-5-6', undefined, usage, true)).toBeCloseTo(7.35)
  expect(costOf('openai:any', { price: { input: 1, output: 2, cacheRead: 0.5, cacheWrite: 0 } }, usage)).toBe(3.5)
})

it('knows dated names and the rate for long prompts', () => {
  expect(priceOf('anthropic:claude-haiku-4-5-20251001')).toEqual({ input: 1, output: 5 })
  expect(priceOf('anthropic:claude-haiku-5-5', undefined, 100_000)).toEqual({ input: 0.1, output: 0.5 })
  expect(priceOf('anthropic:claude-haiku-5-5', undefined, 100_001)).toEqual({ input: 0.5, output: 2.5 })
})

it.each(['anthropic:claude-next', 'openai:claude-haiku-4-5', 'extractive'])('has no price for %s, not 0', (spec) => {
  expect(costOf(spec, undefined, { input: 1, cacheRead: 0, cacheWrite: 0, output: 1 })).toBeUndefined()
})
