import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { bench, loadRun, readConfig, summarizeRun } from '../src/index.js'
import { readCsv, scratch } from './run-cli.js'
import { serve } from './serve.js'
import { assistant, benchIn, lockerSession, user } from './sessions.js'

describe('the prompt cache', () => {
  const at = (seconds) => (seconds === undefined ? {} : { at: new Date(1e12 + seconds * 1000).toISOString() })
  const long = ' the'.repeat(2000)
  /** Its third request can read the first turn from the cache. */
  const chat = (...times) => times.flatMap((time) => [user(long, at(time)), assistant('Yes.', at(time))])
  const steps = (...times) => [user(long, at(0)), ...times.map((time) => assistant('Next.', at(time)))]
  const played = (messages, options) =>
    benchIn({ sessions: [{ id: 'a', messages }], strategies: ['full'], jobs: 1, ...options })

  it.each([
    [chat(0, 10, 310), undefined, true],
    [chat(0, 10, 311), undefined, false],
    [chat(0, 10, 311), 3600, true],
    [chat(0, 10, 100), 60, false],
    [chat(0, 10, 9000), 'never', true],
    [chat(0, 9000, 9010), undefined, true],
    [chat(0, 9000, 10), undefined, true],
    [chat(undefined, undefined, undefined), 0, true],
    [chat(0, undefined, 9000), undefined, false],
    [[...chat(0), user(long, at(10)), assistant('Yes.', at(200)), ...chat(400)], undefined, false],
    [steps(1, 2, 200), undefined, true],
    [steps(1, 2, 400), undefined, false],
  ])("is read or not by the session's times (case %#)", async (messages, promptCacheTtl, isRead) => {
    const { contexts } = (await played(messages, { promptCacheTtl })).replays[0].totals
    expect(Math.round(contexts.cacheRead / 1000)).toBe(isRead ? 2 : 0)
    expect(contexts.cacheRead + contexts.cacheWrite).toBe(contexts.tokens)
  })

  it.each([
    [undefined, 0.1, 1.25],
    ['anthropic:claude-opus-5-5', 0.05, 1.25],
    ['openai:gpt-4o-mini', 0.5, 1],
  ])('is weighed at the prices of %s', async (priceAs, read, write) => {
    await serve()
    const run = await played(chat(0, 1, 2), { priceAs })
    const { cacheRead, cacheWrite } = run.replays[0].totals.contexts
    expect(summarizeRun(run)[0].cachedReplayTokens).toBeCloseTo(cacheRead * read + cacheWrite * write)
  })

  it('never expires in a version 1 run, which resumes with its old command', async () => {
    const stored = join(import.meta.dirname, 'stored', 'v1')
    const out = scratch()
    cpSync(join(stored, 'run'), out, { recursive: true })
    const options = { ...readConfig(join(stored, 'config.yaml')), cacheOnly: true, out, resume: true }
    expect((await loadRun(out)).manifest.settings.promptCacheTtl).toBe('never')
    expect(await bench(options)).toMatchObject({ complete: true, manifest: { settings: { promptCacheTtl: 'never' } } })
    await expect(bench({ ...options, promptCacheTtl: 60 })).rejects.toThrow(/promptCacheTtl was "never"/)
  })
})

describe('calls made for a probe', () => {
  const summarisingAlways = {
    name: 'always',
    start: ({ summarize }) => ({
      observe() {},
      assemble: async (query) => ({ blocks: [await summarize({ system: 'Sum up.', text: query })] }),
    }),
  }
  const session = lockerSession('a', { gap: 1 })
  const played = (probes) =>
    benchIn({
      sessions: [{ ...session, probes }],
      strategies: [summarisingAlways],
      summarizer: 'openai:m',
      retries: 0,
      models: { 'openai:m': { price: { input: 1000, output: 1000 } } },
    })

  it("are paid for, and in none of the replay's totals", async () => {
    await serve()
    const [few, many] = [await played(session.probes.slice(0, 1)), await played(session.probes)]
    const { summarizations, summarizerTokens, costUsd } = summarizeRun(few)[0]
    expect(summarizeRun(many)[0]).toMatchObject({ summarizations, summarizerTokens, costUsd })
    expect(summarizations).toBe(8)
    expect(readCsv(many.dir, 'usage.csv')).toMatchObject([{ calls: '12', paid_calls: '12' }])
  })

  it('fail that probe alone', async () => {
    await serve({ reply: ({ text }) => (text.includes('of locker ax0?') ? { fault: 'server-error' } : 'Fine.') })
    expect((await played(session.probes)).rows.map(({ status }) => status)).toEqual(['error', 'ok', 'ok', 'ok'])
  })
})
