import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { printRuns } from '../src/cli/print-run.js'
import { bench, benchMatrix, estimate, loadTokenizer, summarizeRun } from '../src/index.js'
import { sha256 } from '../src/support/hash.js'
import { readCsv, scratch } from './run-cli.js'
import { serve } from './serve.js'
import { benchIn, lockerReplies, lockerSession, user } from './sessions.js'

const sessions = ['a', 'b'].map((id) => lockerSession(id, { gap: 8 }))
const onModel = (spec) => ({
  sessions,
  strategies: ['compact-rolling', 'thrift'],
  windows: [1200],
  summarizer: spec,
  reader: spec,
  retries: 0,
})
const isReader = ({ system }) => system.startsWith('Answer a question')
const isJudge = ({ system }) => system.startsWith('You mark')
const isSummarizer = (request) => !isReader(request) && !isJudge(request)
const failing = (when, fault) => ({ reply: (request) => (when(request) ? { fault } : lockerReplies(request)) })

describe.each(['anthropic:m', 'openai:m'])('a run on %s', (spec) => {
  it("scores the reader's replies, within the limit on calls at a time", async () => {
    const server = await serve({ delayMs: 5 })
    const run = await benchIn({ ...onModel(spec), concurrency: 2 })
    // The scripted summary keeps two codes of four and the last is still word for word. Thrift finds each by its name.
    expect(summarizeRun(run).map(({ score }) => score.mean)).toEqual([0.75, 1])
    expect(readCsv(run.dir, 'summary.csv')[0]).toMatchObject({
      fidelity: '0.75',
      fidelity_basis: 'score',
      cost_usd: '',
    })
    expect(server.load.mostAtOnce).toBe(2)
  })

  it.each([
    ['empty', isSummarizer, 'error', 8],
    ['server-error', isSummarizer, 'error', 8],
    ['refusal', isSummarizer, 'error', 8],
    ['empty', isReader, 'error', 16],
    ['truncated', (request) => isReader(request) && request.text.length > 1500, 'error', undefined],
    ['refusal', isReader, 'not-applicable', 16],
    ['overflow', isReader, 'not-applicable', 16],
  ])('never reads %s as forgetting (case %#)', async (fault, when, status, expected) => {
    const server = await serve(failing(when, fault))
    const run = await benchIn(onModel(spec))
    const hit = run.rows.filter((row) => row.status === status)
    expect(hit).toHaveLength(expected ?? server.requests.filter((request) => request.fault).length)
    expect(hit.length).toBeGreaterThan(0)
    expect(
      hit.flatMap(({ value, retained, miss }) => [value, retained, miss]).filter((one) => one !== undefined),
    ).toEqual([])
    expect(run.complete).toBe(status !== 'error')
  })
})

it('ends, with summaries of a bounded size, when the summarizer doubles its input', async () => {
  const server = await serve({ reply: ({ text }) => text + text })
  const run = await benchIn({ ...onModel('openai:m'), reader: undefined, strategies: ['compact-rolling'] })
  expect([run.complete, run.warnings]).toEqual([true, [expect.stringContaining('max_tokens')]])
  expect(Math.max(...server.requests.map(({ text }) => text.length))).toBeLessThan(10_000)
})

it('sees an outage that a strategy swallows', async () => {
  await serve(failing(isSummarizer, 'server-error'))
  const start = ({ summarize }) => ({
    observe: () => summarize({ system: 's', text: 't' }).catch(() => {}),
    assemble: () => ({ blocks: [] }),
  })
  const run = await benchIn({ ...onModel('openai:m'), strategies: [{ name: 'hardy', start }] })
  expect(new Set(run.rows.map(({ status }) => status))).toEqual(new Set(['error']))
})

describe('the reply cache', () => {
  it('makes a repeated run free, and misses on another model, prompt or repeat', async () => {
    const { requests } = await serve()
    const cacheDir = join(scratch(), 'cache')
    const callsFor = async (changes) => {
      requests.length = 0
      const run = await benchIn({ ...onModel('openai:m'), cacheDir, ...changes })
      return { calls: requests.length, csv: readFileSync(join(run.dir, 'summary.csv'), 'utf8') }
    }
    const first = await callsFor({})
    expect(await callsFor({ cacheOnly: true })).toEqual({ calls: 0, csv: first.csv })
    expect((await callsFor(onModel('openai:other'))).calls).toBe(first.calls)
    expect((await callsFor({ repeats: 2 })).calls).toBe(first.calls)
    await callsFor({ prompt: 'Summarise.' })
    expect(requests.length).toBeGreaterThan(0)
    expect(requests.every(({ system }) => system === 'Summarise.')).toBe(true)
  })

  it('calls nothing for a key that is merely there, and stores no key', async () => {
    const server = await serve()
    await benchIn({ sessions })
    expect(server.requests).toEqual([])
    const dir = join((await benchIn(onModel('anthropic:m'))).dir, '..')
    const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
    expect(
      files.filter((file) =>
        readFileSync(join(file.parentPath, file.name), 'utf8').includes(server.env.ANTHROPIC_API_KEY),
      ),
    ).toEqual([])
  })
})

describe('money', () => {
  it('stops before the cap, and goes on without paying twice', async () => {
    const { requests } = await serve()
    const options = {
      ...onModel('anthropic:claude-haiku-4-5'),
      models: { 'anthropic:claude-haiku-4-5': { thinkingTokens: 0 } },
      out: scratch(),
      cacheDir: false,
    }
    const capped = await bench({ ...options, maxCost: 0.008 })
    const paid = capped.spend.reduce((total, { usd }) => total + usd, 0)
    expect([capped.stopped.reason, paid > 0, paid <= 0.008]).toEqual(['max-cost', true, true])
    expect((await bench({ ...options, resume: true })).complete).toBe(true)
    expect(new Set(requests.map(({ text }) => text)).size).toBe(requests.length)
  })

  it('is estimated within a fifth on the bundled dataset, without a call', async () => {
    const count = await loadTokenizer()
    const reply = (request) => `${sha256(request.text).slice(0, 6)}${' word'.repeat(isReader(request) ? 16 : 796)}`
    const { requests } = await serve({ reply })
    const options = {
      summarizer: 'openai:m',
      reader: 'openai:m',
      limit: 3,
      cacheDir: join(scratch(), 'cache'),
      concurrency: 8,
    }
    const estimates = await estimate(options)
    expect(requests).toEqual([])
    await benchIn(options)
    for (const { role, calls, usage } of estimates) {
      const real = requests.filter(role === 'reader' ? isReader : isSummarizer)
      const input = real.reduce((total, { system, text }) => total + count(system) + count(text), 0)
      expect(Math.abs(calls / real.length - 1)).toBeLessThan(0.2)
      expect(Math.abs(usage.input / input - 1)).toBeLessThan(0.2)
    }
    expect((await estimate(options)).map(({ calls }) => calls)).toEqual([0, 0])
  })

  it('is estimated once for calls that several runs share through a cache', async () => {
    await serve()
    const run = { ...onModel('openai:m'), cacheDir: join(scratch(), 'cache') }
    const calls = async (runs) => (await estimate(runs)).map(({ calls }) => calls)
    const [summaries, answers] = await calls(run)
    expect(summaries).toBeGreaterThan(0)
    expect(await calls([run, { ...run, reader: 'openai:other' }])).toEqual([summaries, answers, 0, answers])
    expect(await calls([run, { ...run, cacheDir: scratch() }])).toEqual([summaries, answers, summaries, answers])
  })

  it("is capped over a matrix while one run's batch is uncollected", async () => {
    const server = await serve({ batchFault: (step) => (step === 'poll' ? 'server-error' : undefined) })
    const reader = ['anthropic:a', 'anthropic:b']
    // A dollar for a full reply in a batch, and eight probes for each reader.
    const models = Object.fromEntries(reader.map((spec) => [spec, { price: { input: 0, output: 20_000 } }]))
    const options = { sessions, strategies: ['tail'], outputReserve: 100, reader, models, batch: true, retries: 0 }
    const runs = await benchMatrix({ ...options, maxCost: 8.5, out: scratch(), cacheDir: false })
    expect([server.requests.length, runs.at(-1).stopped.reason]).toEqual([8, 'max-cost'])
  })

  it('is halved in batches, for the same results', async () => {
    const server = await serve()
    const options = { ...onModel('anthropic:claude-haiku-4-5'), judges: ['anthropic:claude-haiku-4-5'] }
    const [direct, batched] = [await benchIn(options), await benchIn({ ...options, batch: true })]
    expect(readCsv(batched.dir, 'probes.csv')).toEqual(readCsv(direct.dir, 'probes.csv'))
    const [full, half] = [direct, batched].map(({ dir }) =>
      readCsv(dir, 'usage.csv').map((row) => Number(row.cost_usd)),
    )
    expect(half.map((usd, index) => Number((usd / full[index]).toFixed(2)))).toEqual([1, 0.5, 0.5])
    expect(server.batches).toHaveLength(2)
  })
})

describe('judges', () => {
  const committee = (replyOf) => ({
    reply: (request) => (isJudge(request) && replyOf[request.model]?.(request)) || lockerReplies(request),
  })
  const judged = (judges) => benchIn({ ...onModel('openai:m'), judges })

  it('are blind, averaged, and warned of where they misrank their trial', async () => {
    const server = await serve(
      committee({
        kind: ({ text }) =>
          JSON.stringify(Object.fromEntries(Object.keys(JSON.parse(text).candidates).map((label) => [label, 3]))),
      }),
    )
    const run = await judged(['openai:fair', 'anthropic:kind'])
    expect(summarizeRun(run).map(({ score }) => score.mean)).toEqual([0.875, 1])
    expect(run.warnings).toEqual([expect.stringMatching(/anthropic:kind misranked/)])
    expect(server.requests.filter(isJudge).filter(({ text }) => /thrift|compact/.test(text))).toEqual([])
    expect(readCsv(run.dir, 'judges.csv').map((row) => row.agreement)).toEqual(['0.875', '0.875'])
    expect(readCsv(run.dir, 'differences.csv')).toMatchObject([{ wins: '0', ties: '6', losses: '2' }])
  })

  it('leave a probe unscored when no verdict is readable', async () => {
    await serve(committee({ vague: () => 'They all seem fine.' }))
    const run = await judged(['openai:vague'])
    expect([run.complete, ...new Set(run.rows.map(({ score }) => score))]).toEqual([true, undefined])
    expect(readCsv(run.dir, 'judges.csv')).toMatchObject([{ unreadable: '8' }])
    const writes = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, 'write').mockReturnValue(true))
    const code = await printRuns([run], {})
    const said = writes[1].mock.calls.join()
    vi.restoreAllMocks()
    expect([code, said]).toEqual([3, expect.stringContaining('No verdict was readable')])
  })

  it('make the run incomplete when they fail', async () => {
    await serve(failing(isJudge, 'server-error'))
    expect(new Set((await judged(['openai:j'])).rows.map(({ status }) => status))).toEqual(new Set(['error']))
  })
})

describe('a secret in a session', () => {
  const secret = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_')
  const leaky = { ...sessions[0], messages: [...sessions[0].messages, user(`Use the token ${secret}.`)] }
  const options = { sessions: [leaky], strategies: ['tail'], reader: 'openai:m' }

  it('goes to no model, unless redaction is turned off', async () => {
    const { requests } = await serve()
    await benchIn(options)
    expect(requests.splice(0).map(({ text }) => text.includes(secret))).toEqual([false, false, false, false])
    await benchIn({ ...options, redact: false })
    expect(requests.map(({ text }) => text.includes(secret))).toEqual([true, true, true, true])
  })
})
