import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { CLAUDE, inTurn, LOCAL, outcomeOf, request, setUp } from '../../test/models-fixture.js'
import { sum } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { loadTokenizer } from '../text/tokenizer.js'

describe('set-up', () => {
  it.each([
    ['claude-haiku-4-5', {}, /anthropic:MODEL/],
    ['openai:', {}, /openai:MODEL/],
    [LOCAL, { maxCost: 1 }, /--price openai:small:1b=IN,OUT/],
    [LOCAL, { batch: true }, /--batch needs an anthropic: reader/],
    [LOCAL, { settings: { [LOCAL]: { baseUrl: 'localhost:11434/v1' } } }, /baseUrl in the config is not a web address/],
    [LOCAL, { settings: { [LOCAL]: { apiKeyEnv: 'OPENAI_UNSET' } } }, /Set OPENAI_UNSET/],
  ])('refuses %s with %o before any call', async (spec, options, message) => {
    const { open } = await setUp()
    expect(() => open(options).ask(spec, 'reader')).toThrow(InputError)
    expect(() => open(options).ask(spec, 'reader')).toThrow(message)
  })

  it('asks for a key only where one is needed', async () => {
    const { open } = await setUp()
    delete process.env.ANTHROPIC_API_KEY
    delete process.env.OPENAI_API_KEY
    expect(() => open().ask(CLAUDE, 'reader')).toThrow(/Set ANTHROPIC_API_KEY/)
    expect(() => open({ cacheOnly: true }).ask(CLAUDE, 'reader')).not.toThrow()
    expect(() => open({ estimate: true }).ask(CLAUDE, 'reader')).not.toThrow()
    expect((await open().ask(LOCAL, 'reader')(request())).text).toBe('A scripted reply.')
    delete process.env.OPENAI_BASE_URL
    expect(() => open().ask(LOCAL, 'reader')).toThrow(/Set OPENAI_API_KEY, or set OPENAI_BASE_URL/)
  })

  it('names the cause when nothing listens', async () => {
    const { server, open } = await setUp()
    await server.close()
    const failure = await outcomeOf(open({ retries: 0 }).ask(LOCAL, 'reader')(request()))
    expect(failure).toMatchObject({ fault: 'service', message: expect.stringContaining('ECONNREFUSED') })
  })
})

describe('the cache', () => {
  it('makes identical calls once, in flight and in a later run', async () => {
    const { server, open, spends, cacheDir } = await setUp({ delayMs: 10 })
    const ask = open().ask(LOCAL, 'reader')
    const [first] = await Promise.all([ask(request()), ask(request())])
    expect(await open({ cacheOnly: true }).ask(LOCAL, 'reader')(request())).toEqual(first)
    expect([server.requests.length, spends.length]).toEqual([1, 1])
    expect(statSync(cacheDir).mode & 0o777).toBe(0o700)
    expect(readFileSync(join(cacheDir, '.gitignore'), 'utf8')).toMatch(/^\*\n/)
  })

  it('misses when anything that shapes the reply changes', async () => {
    const { server, open } = await setUp()
    const base = request('ab')
    await open().ask(LOCAL, 'reader')(base)
    const lookUp = (spec, change = {}, settings = {}) =>
      outcomeOf(open({ cacheOnly: true, settings: { [spec]: settings } }).ask(spec, 'reader')({ ...base, ...change }))
    const settings = [{ baseUrl: server.url }, { temperature: 0 }, { effort: 'high' }, { thinkingTokens: 1 }]
    const changes = [{ text: 'b' }, { system: 'a', text: 'b' }, { repeat: 1 }, { maxTokens: 9 }]
    const results = await Promise.all([
      lookUp('openai:other'),
      lookUp('anthropic:small:1b', {}, { baseUrl: `${server.url}/v1` }),
      ...changes.map((change) => lookUp(LOCAL, change)),
      ...settings.map((setting) => lookUp(LOCAL, {}, setting)),
    ])
    expect(results.map(({ fault }) => fault)).toEqual(Array(10).fill('cache-miss'))
    const harmless = { baseUrl: `${server.url}/v1/`, price: { input: 1, output: 1 } }
    expect(await lookUp(LOCAL, {}, harmless)).toHaveProperty('text')
  })

  it.each([
    (entry) => entry.slice(0, 40),
    () => 'null',
    (entry) => entry.replace('"version":1', '"version":0'),
    (entry) => entry.replace('"output"', '"other"'),
  ])('replaces a damaged entry (%#)', async (damage) => {
    const { open, files } = await setUp(inTurn('old', 'new', 'newer'))
    const ask = open().ask(LOCAL, 'reader')
    await ask(request())
    const path = files().find((name) => name.endsWith('.json'))
    writeFileSync(path, damage(readFileSync(path, 'utf8')))
    expect([(await ask(request())).text, (await ask(request())).text]).toEqual(['new', 'new'])
  })

  it('leaves the .gitignore of a folder that exists alone', async () => {
    const { open, cacheDir } = await setUp()
    mkdirSync(cacheDir)
    writeFileSync(join(cacheDir, '.gitignore'), 'mine\n')
    await open().ask(LOCAL, 'reader')(request())
    expect(readFileSync(join(cacheDir, '.gitignore'), 'utf8')).toBe('mine\n')
  })

  it('warns once, and loses no reply, when it cannot be written', async () => {
    const { server, open, cacheDir, warnings } = await setUp()
    writeFileSync(cacheDir, 'a file')
    const ask = open().ask(LOCAL, 'reader')
    for (const text of ['a', 'b', 'a']) await ask(request(text))
    expect(server.requests).toHaveLength(2)
    expect(warnings).toEqual([expect.stringContaining('--cache-dir')])
  })

  it('when off, asks afresh within a process, yet a resume pays for nothing twice', async () => {
    const { open, files } = await setUp(inTurn('one', 'two', 'three'))
    const ask = open({ cacheDir: undefined }).ask(LOCAL, 'reader')
    expect([(await ask(request())).text, (await ask(request())).text]).toEqual(['one', 'two'])
    const resumed = open({ cacheDir: undefined })
    expect((await resumed.ask(LOCAL, 'reader')(request())).text).toBe('two')
    resumed.discardPrivateReplies()
    expect(files()).toEqual([])
  })
})

describe('a cap on cost', () => {
  // A call costs $1 for its 100 tokens, and reserves $1.50.
  const settings = { [LOCAL]: { price: { input: 10_000, output: 0 } } }
  const tenCalls = (models) =>
    Promise.all([...'0123456789'].map((digit) => outcomeOf(models.ask(LOCAL, 'reader')(request(digit.repeat(400))))))

  it('stops before the cap would be passed, and counts what was spent before', async () => {
    const { server, open, spends } = await setUp({ delayMs: 5 })
    const models = open({ settings, maxCost: 6, alreadySpent: 2 })
    await tenCalls(models)
    expect(models.stopped()?.reason).toBe('max-cost')
    expect([server.requests.length, sum(spends.map(({ usd }) => usd))]).toEqual([3, 3])
  })

  it('waits rather than stops while only reservations are in the way', async () => {
    const { server, open } = await setUp({ delayMs: 5 })
    const models = open({ settings, maxCost: 10.5, concurrency: 10 })
    await tenCalls(models)
    expect([server.requests.length, models.stopped()]).toEqual([10, undefined])
  })

  it('counts empty replies, and stops their retries', async () => {
    const { server, open } = await setUp(inTurn({ fault: 'empty' }))
    const ask = open({ settings, maxCost: 3, retries: 5 }).ask(LOCAL, 'reader')
    await expect(ask(request('x'.repeat(400)))).rejects.toMatchObject({ reason: 'max-cost' })
    expect(server.requests).toHaveLength(2)
  })
})

describe('an estimate', () => {
  it('sends and writes nothing, and gives each request its own filler of the assumed length', async () => {
    const { server, open, files, spends } = await setUp()
    const ask = open({ estimate: true }).ask(CLAUDE, 'summarizer')
    const [a, b, again] = await Promise.all(
      ['a', 'b', 'a'].map((text) => ask(request(text, { maxTokens: 1200, promptTokens: 6000 }))),
    )
    expect(again.text).toBe(a.text)
    expect(b.text).not.toBe(a.text)
    expect((await loadTokenizer())(a.text)).toBe(1200)
    expect(a.text.length / 1200).toBeCloseTo(4.5, 0)
    expect(spends.map(({ usd }) => usd)).toEqual([0.012, 0.012])
    expect([server.requests, files()]).toEqual([[], []])
  })

  it('charges nothing for cached replies, each repeat of a request without a cache, and half in a batch', async () => {
    const { open, spends } = await setUp(inTurn('real'))
    await open({ onSpend: undefined }).ask(CLAUDE, 'reader')(request())
    expect((await open({ estimate: true }).ask(CLAUDE, 'reader')(request())).text).toBe('real')
    const long = request('a', { promptTokens: 900 })
    const uncached = open({ estimate: true, cacheDir: undefined }).ask(CLAUDE, 'reader')
    await Promise.all([uncached(long), uncached(long)])
    await open({ estimate: true, batch: true }).ask(CLAUDE, 'reader')(long)
    expect(spends.map(({ usd }) => usd)).toEqual([0.001, 0.001, 0.0005])
  })
})
