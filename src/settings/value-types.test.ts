import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { scratch } from '../../test/run-cli.js'
import { readReproduceConfig } from '../reproduce/reproduce-config.js'
import { checkOptions } from '../run/options.js'
import { compactRolling } from '../strategies/built-in/rolling-summary.js'
import { readConfig } from './read-config.js'
import { SETTINGS } from './settings.js'

const config = (text, read = readConfig) => read(join(scratch({ 'c.yaml': text }), 'c.yaml'))

describe('--window', () => {
  it.each([
    ['8k', [8000]],
    ['200,000', [200_000]],
    ['200_000', [200_000]],
    ['200 000', [200_000]],
    ['1M,1.1m,32.3K', [1e6, 1_100_000, 32_300]],
    ['1,048,576', [1_048_576]],
    ['1,500,000', [1_500_000]],
    ['8k,128,000,200,000', [8000, 128_000, 200_000]],
    ['8,000,200k', [8000, 200_000]],
    ['600,900, 2048', [600, 900, 2048]],
  ])('reads %s', (given, windows) => expect(SETTINGS.windows.type.fromFlag(given)).toEqual(windows))

  it.each([
    ['32,768', /write 32768/],
    ['2048,8,192', /write 8192/],
    ['262,144', /write 262144/],
    ['200.000', /such as 8192, 200k/],
    ['8kb', /such as 8192, 200k/],
    ['1.0005k', /such as 8192, 200k/],
  ])('has advice for %s', (given, advice) => {
    expect(() => checkOptions({ windows: SETTINGS.windows.type.fromFlag(given) })).toThrow(advice)
  })
})

it('every count of tokens may be written so', () => {
  expect(SETTINGS.outputReserve.type.fromFlag('4,096')).toBe(4096)
  expect(
    config('windows: 200,000\noutputReserve: 4k\nmodels: { "openai:m": { thinkingTokens: 2_000 } }'),
  ).toMatchObject({
    windows: [200_000],
    outputReserve: 4000,
    models: { 'openai:m': { thinkingTokens: 2000 } },
  })
  expect(config('windows: [8k, 4096, 1M]').windows).toEqual([8000, 4096, 1e6])
  const cells = 'cells: [{ name: a, window: 1M, outputReserve: 8k, publishedModel: m }]'
  expect(config(cells, readReproduceConfig).cells).toMatchObject([{ window: 1e6, outputReserve: 8000 }])
  expect(compactRolling.with({ summaryTokens: '3k' }).parameters.summaryTokens).toBe(3000)
})

it.each([
  ['windows: [200,000]', /Commas part windows/],
  ['windows: 8 thousand', /such as 8192, 200k/],
  ['outputReserve: lots', /such as 8192, 200k/],
  ['promptCacheTtl: 5m', /seconds, such as 300, or never/],
])('a config with %j gets advice', (text, advice) => expect(() => config(text)).toThrow(advice))
