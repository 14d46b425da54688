import { readFileSync } from 'node:fs'
import { describe, expect, it, vi } from 'vitest'
import { CLAUDE, inTurn, LOCAL, outcomeOf, request, setUp } from '../../test/models-fixture.js'

describe.each([CLAUDE, LOCAL])('calls to %s', (spec) => {
  it('streams the reply, leaves out reasoning and counts cached tokens once', async () => {
    const { server, open, spends } = await setUp(inTurn({ text: ' 5433 🐘\n', reasoning: 'Hmm.', cachedTokens: 30 }))
    const reply = await open().ask(spec, 'reader')(request('x'.repeat(392), { system: 'Be terse' }))
    const usage = { input: 70, cacheRead: 30, cacheWrite: 0, output: 3 }
    expect(reply).toEqual({ text: '5433 🐘', usage })
    expect(spends).toMatchObject([{ role: 'reader', model: spec, calls: 1, usage }])
    expect(server.requests).toMatchObject([{ system: 'Be terse', body: { stream: true, max_tokens: 100 } }])
  })

  it('uses our own counts when the server gives none', async () => {
    const { open } = await setUp(inTurn({ fault: 'no-usage', text: '12345678' }))
    const { usage } = await open().ask(spec, 'reader')(request('Where?', { promptTokens: 900 }))
    expect(usage).toEqual({ input: 900, cacheRead: 0, cacheWrite: 0, output: 2 })
  })

  it.each([
    'request-timeout',
    'conflict',
    'rate-limit',
    'server-error',
    'overloaded',
    'broken-stream',
    'dropped',
    'stream-error',
    'not-a-stream',
    'empty',
  ])('retries after %s, a bounded number of times', async (fault) => {
    const { server, open } = await setUp(inTurn({ fault }, { fault }, { fault }, 'whole'))
    const ask = open().ask(spec, 'reader')
    await expect(ask(request())).rejects.toMatchObject({ fault: fault === 'empty' ? 'empty' : 'service' })
    expect(server.requests).toHaveLength(2)
    expect((await ask(request())).text).toBe('whole')
  })

  it.each(['stall', 'hang'])('gives up on a %s at the time-out', async (fault) => {
    const { open } = await setUp(inTurn({ fault }))
    const failure = await outcomeOf(open({ timeoutSeconds: 0.2, retries: 0 }).ask(spec, 'reader')(request()))
    expect(failure).toMatchObject({ fault: 'service', message: expect.stringContaining('--timeout') })
  })

  it.each([
    [{ fault: 'overflow' }, 'overflow', 0],
    [{ fault: 'bad-request' }, 'service', 0],
    [{ fault: 'refusal' }, 'refusal', 1],
    [{ fault: 'truncated' }, 'truncated', 1],
  ])('neither retries nor stores %o', async (scripted, fault, paid) => {
    const { server, open, spends, files } = await setUp(inTurn(scripted))
    const models = open()
    await expect(models.ask(spec, 'reader')(request('word '.repeat(400)))).rejects.toMatchObject({ fault })
    expect([server.requests.length, spends.length, files(), models.stopped()]).toEqual([1, paid, [], undefined])
  })

  it('pays for a refusal once in a process', async () => {
    const { server, open } = await setUp(inTurn({ fault: 'refusal' }))
    const ask = open().ask(spec, 'reader')
    await outcomeOf(ask(request()))
    await expect(ask(request())).rejects.toMatchObject({ fault: 'refusal' })
    expect(server.requests).toHaveLength(1)
  })

  it('marks a reply that ran into its allowance', async () => {
    const { open } = await setUp(inTurn({ fault: 'cut', text: 'It was' }))
    expect(await open().ask(spec, 'reader')(request())).toMatchObject({ text: 'It was', cut: true })
  })

  it.each([
    ['bad-key', 'bad-setup'],
    ['unknown-model', 'bad-setup'],
    ['spend-limit', 'spend-limit'],
  ])('stops at once on %s, but still serves the cache', async (fault, reason) => {
    const { server, open } = await setUp(inTurn('kept', { fault }))
    const models = open({ concurrency: 1 })
    const ask = models.ask(spec, 'reader')
    await ask(request('a'))
    const errors = await Promise.all(['b', 'c', 'd'].map((text) => outcomeOf(ask(request(text)))))
    expect(models.stopped()).toMatchObject({ name: 'RunStopped', reason })
    for (const error of errors) expect(error).toBe(models.stopped())
    expect(server.requests).toHaveLength(2)
    expect((await ask(request('a'))).text).toBe('kept')
  })

  it('keeps the key and the credentials of a base URL out of errors and files', async () => {
    const { server, open, files } = await setUp({
      reply: ({ text, headers }) =>
        text === 'a' ? 'fine' : { fault: 'bad-key', text: `${headers.authorization} ${process.env.KEY} s3cret/pw` },
    })
    vi.stubEnv('KEY', 'made-up-own-key')
    const baseUrl = `${server.url.replace('//', '//user:s3cret%2Fpw@')}${spec === LOCAL ? '/v1' : ''}?token=s3cret-query`
    const ask = open({ settings: { [spec]: { baseUrl, apiKeyEnv: 'KEY' } } }).ask(spec, 'reader')
    await ask(request('a'))
    const { message } = await outcomeOf(ask(request('b')))
    const basic = btoa('user:s3cret/pw')
    expect(server.requests[0].headers.authorization).toBe(`Basic ${basic}`)
    expect(message).toContain('Check KEY')
    const everything = [message, ...files().map((path) => readFileSync(path, 'utf8'))].join()
    for (const secret of ['s3cret', 'made-up', basic]) expect(everything).not.toContain(secret)
  })

  it('sends no half of a surrogate pair', async () => {
    const { server, open } = await setUp()
    await open().ask(spec, 'reader')(request('🐘 \ud83d', { system: '\udc18' }))
    expect(server.requests).toMatchObject([{ system: '\ufffd', text: '🐘 \ufffd' }])
  })

  it('aborts calls in flight, waiting and backing off when interrupted', async () => {
    const { server, open } = await setUp(inTurn({ fault: 'stall' }, { fault: 'rate-limit', retryAfter: 3600 }))
    const interrupt = new AbortController()
    const ask = open({ concurrency: 2, signal: interrupt.signal }).ask(spec, 'reader')
    const calls = ['a', 'b', 'c'].map((text) => outcomeOf(ask(request(text))))
    await vi.waitUntil(() => server.requests.length === 2, 20_000)
    interrupt.abort()
    expect((await Promise.all(calls)).map(({ reason }) => reason)).toEqual(Array(3).fill('interrupted'))
    expect(server.requests).toHaveLength(2)
  })

  it('answers every call rightly when 30% fail, within the limit on concurrency', async () => {
    const { server, open } = await setUp({ reply: ({ text }) => `re ${text}`, failShare: 0.3, seed: 1, delayMs: 2 })
    const ask = open({ retries: 10, concurrency: 8 }).ask(spec, 'reader')
    const texts = Array.from({ length: 40 }, (_, index) => `q${index}`)
    const replies = await Promise.all(texts.map((text) => ask(request(text))))
    expect(replies.map(({ text }) => text)).toEqual(texts.map((text) => `re ${text}`))
    expect(server.requests.length).toBeGreaterThan(45)
    expect(server.load.mostAtOnce).toBeLessThanOrEqual(8)
  })

  it('gives up on a role after eight calls in a row have failed', async () => {
    const { server, open } = await setUp(inTurn({ fault: 'server-error', retryAfter: 0 }))
    const models = open({ concurrency: 1 })
    const ask = models.ask(spec, 'reader')
    const errors = await Promise.all(Array.from({ length: 30 }, (_, index) => outcomeOf(ask(request(`q${index}`)))))
    expect(errors.map(({ fault }) => fault)).toEqual(Array(30).fill('service'))
    expect(server.requests).toHaveLength(16)
    await outcomeOf(models.ask(spec, 'judge')(request()))
    expect(server.requests).toHaveLength(18)
  })

  it.each(['server-error', 'overloaded'])('retries %s whatever its message says', async (fault) => {
    const { open } = await setUp(inTurn({ fault, text: 'Context size exceeded; check your credit balance.' }, 'whole'))
    expect((await open().ask(spec, 'reader')(request())).text).toBe('whole')
  })

  it.each(['broken-stream', 'dropped', 'stream-error'])('counts a %s toward the cap', async (fault) => {
    const { server, open, spends } = await setUp(inTurn({ fault, text: 'y'.repeat(80), reasoning: 'z'.repeat(20) }))
    // A dollar a call, and a worst case of one and a half.
    const settings = { [spec]: { price: { input: 10_000, output: 0 } } }
    const ask = open({ settings, maxCost: 3, retries: 5 }).ask(spec, 'reader')
    await expect(ask(request('x'.repeat(400)))).rejects.toMatchObject({ reason: 'max-cost' })
    expect(server.requests).toHaveLength(2)
    expect(spends).toMatchObject(Array(2).fill({ usd: 1, usage: { input: 100, output: 15 } }))
  })

  it.each(['empty', 'truncated'])('gives up on replies that are all %s, unless one was usable', async (fault) => {
    const sent = async (...replies) => {
      const { server, open } = await setUp(inTurn(...replies))
      const ask = open({ concurrency: 1, retries: 0 }).ask(spec, 'reader')
      await Promise.all(Array.from({ length: 12 }, (_, index) => outcomeOf(ask(request(`${index} word`.repeat(300))))))
      return server.requests.length
    }
    expect([await sent({ fault }), await sent('fine', { fault })]).toEqual([8, 12])
  })

  it('does not give up while successes come between the failures', async () => {
    const { server, open } = await setUp({ reply: ({ text }) => (Number(text) % 8 ? { fault: 'overloaded' } : 'fine') })
    const ask = open({ concurrency: 1, retries: 0 }).ask(spec, 'reader')
    await Promise.all(Array.from({ length: 30 }, (_, index) => outcomeOf(ask(request(`${index}`)))))
    expect(server.requests).toHaveLength(30)
  })
})

describe('what is sent', () => {
  it('gives a Claude that thinks room and low effort, and no temperature', async () => {
    const { server, open } = await setUp()
    const spec = 'anthropic:claude-sonnet-5-5'
    const models = open({ settings: { [spec]: { temperature: 0 } } })
    await models.ask(spec, 'reader')(request())
    await models.ask(CLAUDE, 'reader')(request())
    const [thinking, plain] = server.requests.map(({ body }) => body)
    expect(thinking).toMatchObject({ max_tokens: 4100, output_config: { effort: 'low' } })
    expect(thinking).not.toHaveProperty('temperature')
    expect(plain).not.toHaveProperty('output_config')
  })

  it('changes to max_completion_tokens when the server asks for it', async () => {
    const text = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    const { server, open } = await setUp({
      reply: ({ body }) => (body.max_tokens ? { fault: 'bad-request', text } : 'ok'),
    })
    const ask = open({ retries: 0, settings: { [LOCAL]: { temperature: 0 } } }).ask(LOCAL, 'reader')
    await ask(request('a'))
    await ask(request('b'))
    expect(server.requests.map(({ body }) => body.max_completion_tokens)).toEqual([undefined, 100, 100])
    expect(server.requests[2].body.temperature).toBe(0)
  })
})
