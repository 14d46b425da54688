import { readFileSync, writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, it, vi } from 'vitest'
import { event, streamParts } from '../../test/loopback-protocols.js'
import { startServer } from '../../test/loopback-server.js'
import { CLAUDE, inTurn, LOCAL, outcomeOf, request, setUp } from '../../test/models-fixture.js'
import { sum } from '../support/collections.js'

const SSE = { 'content-type': 'text/event-stream' }
const chunk = (delta, finish_reason = null, usage = undefined) =>
  event('openai', { choices: [{ index: 0, delta, finish_reason }], usage })
const sending = (...chunks) => ({ raw: (response) => response.writeHead(200, SSE).end(chunks.join('')) })
const failing = (status, message, headers = {}) => ({
  raw: (response) =>
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify({ error: { code: status, message } })),
})

describe.each([CLAUDE, LOCAL])('%s', (spec) => {
  const protocol = spec.split(':')[0]
  const [opening, ending] = streamParts(protocol, { model: 'm', text: '5433', stop: 'done' })
  const words = (text) =>
    spec === LOCAL
      ? chunk({ content: text })
      : event(protocol, { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } })
  const ping = spec === LOCAL ? ': keep-alive\n\n' : event(protocol, { type: 'ping' })
  /** Sends the piece over and over in the middle of a reply, until the client leaves. */
  const repeating = (piece, { everyMs, forMs = Infinity }) => ({
    async raw(response) {
      response.writeHead(200, SSE).write(opening)
      for (const end = Date.now() + forMs; !response.destroyed && Date.now() < end; await sleep(everyMs)) {
        response.write(piece)
      }
      response.end(ending)
    },
  })

  it('is cut when it streams on past its allowance, with one warning', async () => {
    const { open, spends, warnings } = await setUp(inTurn(repeating(words(' the'.repeat(50)), { everyMs: 1 })))
    const ask = open().ask(spec, 'summarizer')
    for (const reply of await Promise.all([ask(request('a')), ask(request('b'))])) {
      expect([reply.cut, Math.round(reply.text.length / 200)]).toEqual([true, 3])
    }
    expect(spends.map(({ usage }) => Math.round(usage.output / 100))).toEqual([5, 5])
    expect(warnings).toEqual([expect.stringContaining('max_tokens')])
  })

  it('stays under the cap while it ignores max_tokens', async () => {
    const { open, spends } = await setUp(inTurn(repeating(words(' the'.repeat(10)), { everyMs: 1 })))
    const models = open({ concurrency: 16, maxCost: 1, settings: { [spec]: { price: { input: 0, output: 500 } } } })
    await Promise.all([...'abcdefghijklmnop'].map((text) => outcomeOf(models.ask(spec, 'reader')(request(text)))))
    expect(models.stopped().reason).toBe('max-cost')
    expect(sum(spends.map(({ usd }) => usd))).toBeLessThanOrEqual(1)
  })

  it.each([undefined, 'whole'])('is paid once for a flood that comes at a stroke (%s)', async (fault) => {
    const { server, open, spends } = await setUp(inTurn({ fault, text: ' the'.repeat(10_000) }))
    const models = open({ concurrency: 8, maxCost: 1, settings: { [spec]: { price: { input: 0, output: 150 } } } })
    const replies = await Promise.all(
      [...'abcdefgh'].map((text) => outcomeOf(models.ask(spec, 'reader')(request(text)))),
    )
    expect([server.requests.length, spends.length, replies[0].cut]).toEqual([1, 1, true])
    expect(replies[0].text.length).toBeLessThan(600)
  })

  it('is asked one call at a time under a cap while it answers whole', async () => {
    const { server, open } = await setUp({ ...inTurn({ fault: 'whole' }), delayMs: 20 })
    const models = open({ maxCost: 1, settings: { [spec]: { price: { input: 1, output: 1 } } } })
    await Promise.all([...'abcd'].map((text) => models.ask(spec, 'reader')(request(text))))
    expect(server.load.mostAtOnce).toBe(1)
  })

  it('is given up, and billed, when one response has no end', async () => {
    const endless = {
      async raw(response) {
        response.writeHead(200, { 'content-type': 'application/json' }).write('{"text": "')
        while (!response.destroyed) await new Promise((sent) => response.write('a'.repeat(1e6), sent))
      },
    }
    const { server, open, spends } = await setUp(inTurn(endless))
    const { fault } = await outcomeOf(open().ask(spec, 'reader')(request()))
    expect([fault, server.requests.length, spends[0].usage.output > 2e6]).toEqual(['service', 1, true])
  })

  // Our count is 4,000, as for a log. A context of 3,072 leaves a count that another tokenizer might have given.
  const log = (digit) => request(digit.repeat(9200), { promptTokens: 4000 })

  it('is found out when it drops part of a prompt, and that reply is not kept', async () => {
    let context = 3072
    const { open } = await setUp({ countTokens: (text) => Math.min(context, Math.ceil(text.length / 2.3)) })
    expect((await outcomeOf(open().ask(spec, 'summarizer')(log('1')))).fault).toBe('truncated')
    expect((await outcomeOf(open({ cacheOnly: true }).ask(spec, 'summarizer')(log('1')))).fault).toBe('cache-miss')
    context = 8192
    expect((await open().ask(spec, 'summarizer')(log('1'))).usage.input).toBeGreaterThan(3990)
  })

  it('is checked once when it only counts low', async () => {
    const { server, open, spends } = await setUp({ countTokens: (text) => Math.ceil(text.length / 3) })
    const ask = open().ask(spec, 'summarizer')
    for (const digit of '123') await ask(log(digit))
    expect([server.requests.length, spends.length]).toEqual([4, 4])
  })

  it.each([undefined, 'OTHER_KEY'])(
    "at another address gets none of the usual server's secrets (%s)",
    async (apiKeyEnv) => {
      const { server, open } = await setUp()
      const other = await startServer()
      const prefix = protocol.toUpperCase()
      vi.stubEnv(`${prefix}_API_KEY`, 'usual-key')
      vi.stubEnv(`${prefix}_CUSTOM_HEADERS`, 'X-Gateway: usual-header\nauthorization: Bearer usual-token')
      vi.stubEnv('OPENAI_ORG_ID', 'usual-organization')
      vi.stubEnv('OTHER_KEY', 'other-key')
      const baseUrl = other.url + (spec === LOCAL ? '/v1' : '')
      await open({ settings: { [spec]: { baseUrl, apiKeyEnv } } })
        .ask(
          spec,
          'reader',
        )(request())
        .finally(() => other.close())
      const sent = JSON.stringify(other.requests[0].headers)
      expect([sent.includes('usual'), sent.includes('other-key')]).toEqual([false, Boolean(apiKeyEnv)])
      await open().ask(spec, 'reader')(request())
      expect(server.requests[0].headers['x-gateway']).toBe('usual-header')
    },
  )

  it('is read and billed when it answers whole', async () => {
    const { open, spends } = await setUp(inTurn({ fault: 'whole', text: '5433', reasoning: 'Hmm.' }))
    expect(await open().ask(spec, 'reader')(request())).toMatchObject({ text: '5433' })
    expect(spends).toMatchObject([{ usage: { input: 2, output: 1 } }])
  })

  it('is waited for while it pings', async () => {
    const { server, open } = await setUp(inTurn(repeating(ping, { everyMs: 50, forMs: 2500 })))
    expect(await open({ timeoutSeconds: 1 }).ask(spec, 'reader')(request())).toMatchObject({ text: '5433' })
    expect(server.requests).toHaveLength(1)
  })

  it.each([
    ['empty pieces', words('')],
    ['empty pieces', words('\n')],
    ['pings', ping],
  ])('is given up when it sends only %s for ever', async (what, piece) => {
    const { open, spends } = await setUp(inTurn(repeating(piece, { everyMs: 20 })))
    const failure = await outcomeOf(open({ timeoutSeconds: 0.4, retries: 0 }).ask(spec, 'reader')(request()))
    expect([failure.message, spends.length]).toEqual([expect.stringContaining(`only ${what}`), 1])
  })

  const thinker = (needs, thought) => ({
    reply: ({ body }) => (body.max_tokens > needs ? { reasoning: 'Hmm.', text: '5433' } : { fault: 'cut', ...thought }),
  })
  const limitsOf = (server) => server.requests.map(({ body }) => body.max_tokens)

  it.each([{ text: '', reasoning: 'Hmm' }, { text: '<think>Hmm' }, { text: '' }, { text: '54', reasoning: 'Hmm' }])(
    'gets room to think after %j, and from then on',
    async (thought) => {
      const { server, open, spends } = await setUp(thinker(1000, thought))
      const ask = open({ retries: 0 }).ask(spec, 'reader')
      expect([(await ask(request('a'))).text, (await ask(request('b'))).text]).toEqual(['5433', '5433'])
      await open({ cacheOnly: true }).ask(spec, 'reader')(request('b'))
      expect([limitsOf(server), spends.length]).toEqual([[100, 4100, 4100], 3])
    },
  )

  it.each([
    [{}, [100, 4100, 16_100]],
    [{ thinkingTokens: 50 }, [150]],
  ])('is given only so much room (%j)', async (settings, limits) => {
    const { server, open } = await setUp(thinker(Infinity, { text: '<think>Hmm' }))
    const failure = await outcomeOf(open({ settings: { [spec]: settings } }).ask(spec, 'reader')(request()))
    expect([failure.message, limitsOf(server)]).toEqual([expect.stringContaining('thinkingTokens'), limits])
  })
})

describe('in a batch', () => {
  const answer = async (models) => {
    const ask = () => outcomeOf(models.ask(CLAUDE, 'reader')(request()))
    do await ask()
    while (await models.runBatches())
    return ask()
  }

  it('a reply past its allowance is cut, and billed whole', async () => {
    const { open, spends } = await setUp(inTurn(' the'.repeat(10_000)))
    const { text, cut } = await answer(open({ batch: true }))
    expect([text.length < 600, cut, spends[0].usage.output]).toEqual([true, true, 10_000])
  })

  it('a model gets room to think', async () => {
    const { server, open } = await setUp(inTurn({ fault: 'cut', text: '', reasoning: 'Hmm' }, '5433'))
    expect((await answer(open({ batch: true }))).text).toBe('5433')
    expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([100, 4100])
  })
})

describe("OpenAI's protocol", () => {
  it('bills what the cache wrote', async () => {
    const details = { cached_tokens: 200, cache_write_tokens: 700 }
    const usage = { prompt_tokens: 1000, completion_tokens: 1, prompt_tokens_details: details }
    const { open, spends } = await setUp(inTurn(sending(chunk({ content: '5433' }, 'stop', usage))))
    await open({ settings: { [LOCAL]: { price: { input: 1000, output: 0 } } } }).ask(LOCAL, 'reader')(request())
    expect(spends).toMatchObject([{ usage: { input: 100, cacheRead: 200, cacheWrite: 700 }, usd: 0.995 }])
  })

  it('reads content that comes in parts', async () => {
    const thinking = [{ type: 'thinking', thinking: [{ type: 'text', text: 'Is it 5432?' }] }]
    const parts = [{ type: 'text', text: '5' }, { type: 'reference', reference_ids: [1] }, '4']
    const chunks = [thinking, parts, { type: 'text', text: '3' }].map((content) => chunk({ content }))
    const { open } = await setUp(inTurn(sending(...chunks, chunk({ content: '3' }, 'stop'))))
    expect((await open().ask(LOCAL, 'reader')(request())).text).toBe('5433')
  })

  it.each([
    ['[object Object]', 'fresh'],
    ['[object Object],[object Object]5433', 'fresh'],
    ['It is [object Object]', 'fresh'],
    ['The page showed `[object Object]`.', 'The page showed `[object Object]`.'],
  ])('answers a cached %j with %j', async (text, expected) => {
    const { open, files } = await setUp(inTurn('first', 'fresh'))
    await open().ask(LOCAL, 'reader')(request())
    const file = files().find((path) => path.endsWith('.json'))
    writeFileSync(file, readFileSync(file, 'utf8').replace('first', text))
    expect((await open().ask(LOCAL, 'reader')(request())).text).toBe(expected)
  })

  it('caches a reply that itself speaks of [object Object]', async () => {
    const { open } = await setUp(inTurn('It printed [object Object] twice.', 'other'))
    await open().ask(LOCAL, 'reader')(request())
    expect((await open().ask(LOCAL, 'reader')(request())).text).toMatch(/^It printed/)
  })

  it.each([
    [failing(403, 'm requires moderation. Your input was flagged for "credit balance"'), 'refusal', undefined],
    [failing(402, 'Too much is in flight', { 'retry-after': '0' }), 'fine', undefined],
    [failing(402, 'Insufficient credits'), undefined, 'spend-limit'],
    [failing(403, 'Forbidden'), undefined, 'bad-setup'],
  ])('tells one failed request from a failed account (case %#)', async (first, outcome, stop) => {
    const models = (await setUp(inTurn(first, 'fine'))).open()
    const { text, fault } = await outcomeOf(models.ask(LOCAL, 'reader')(request()))
    expect([text ?? fault, models.stopped()?.reason]).toEqual([outcome, stop])
  })
})
