import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { bench, loadRun } from '../src/index.js'
import { seededRandom } from '../src/support/random.js'
import { readCsv, runCli, scratch, startCli } from './run-cli.js'
import { serve } from './serve.js'
import { benchIn, lockerReplies, lockerSession } from './sessions.js'

const sessions = ['a', 'b', 'c'].map((id) => lockerSession(id, { facts: 8, gap: 6 }))
const options = {
  sessions,
  strategies: ['compact-rolling', 'thrift', 'tail'],
  windows: [1200],
  summarizer: 'anthropic:m',
  reader: 'openai:m',
  judges: ['openai:j'],
}
const args =
  'bench s.json --strategies compact-rolling,thrift,tail --window 1200 --summarizer anthropic:m --reader openai:m --judge openai:j --out run'.split(
    ' ',
  )
const csvs = (dir) => ['summary.csv', 'sessions.csv', 'probes.csv'].map((name) => readFileSync(join(dir, name), 'utf8'))

async function cleanRun() {
  const { requests } = await serve()
  return { csvs: csvs((await benchIn(options)).dir), calls: requests.length }
}

describe('resuming', () => {
  it('ends as a clean run does when 30% of calls fail, and gets each reply once', async () => {
    const clean = await cleanRun()
    const { requests } = await serve({ failShare: 0.3, seed: 5 })
    const dir = scratch()
    let resumes = 0
    while (
      !(await bench({ ...options, retries: 0, out: join(dir, 'run'), cacheDir: join(dir, 'cache'), resume: true }))
        .complete
    ) {
      expect(++resumes).toBeLessThan(40)
    }
    expect(resumes).toBeGreaterThan(0)
    expect(csvs(join(dir, 'run'))).toEqual(clean.csvs)
    expect(requests.filter(({ fault }) => !fault)).toHaveLength(clean.calls)
  })

  it('ends as a clean run does after kill -9 at 6 moments, and sends again only what was in flight', async () => {
    const clean = await cleanRun()
    const random = seededRandom('kills')
    let running
    let callsLeft = 0
    const server = await serve({
      delayMs: 3,
      reply(request) {
        const { child } = running
        if (--callsLeft === 0) setTimeout(() => child.kill('SIGKILL'), random() * 4)
        return lockerReplies(request)
      },
    })
    const cwd = scratch({ 's.json': sessions })
    const start = () => startCli([...args, '--resume', '--concurrency', '2'], { cwd, env: server.env })
    for (let kill = 0; kill < 6; kill++) {
      callsLeft = 1 + Math.floor(random() * 16)
      running = start()
      expect((await running.done).code).toBeNull()
    }
    appendFileSync(join(cwd, 'run', 'results.jsonl'), '{"type":"probe","sess')
    running = start()
    expect((await running.done).code).toBe(0)
    expect(csvs(join(cwd, 'run'))).toEqual(clean.csvs)
    expect(server.requests.length).toBeLessThanOrEqual(clean.calls + 6 * 2)
  })

  it('follows Ctrl-C, which exits 3 and says how to go on', async () => {
    let running
    const server = await serve({
      reply(request) {
        if (server.requests.length === 10) running.child.kill('SIGINT')
        return lockerReplies(request)
      },
    })
    const place = { cwd: scratch({ 's.json': sessions }), env: server.env }
    running = startCli(args, place)
    expect(await running.done).toMatchObject({ code: 3, stderr: expect.stringContaining('--resume --out run') })
    expect((await runCli([...args, '--resume'], place)).code).toBe(0)
  })

  it.each([
    ['bad-key', 2],
    ['unknown-model', 2],
    ['spend-limit', 3],
  ])('is offered after %s, which stops the run at once', async (fault, code) => {
    const server = await serve({ reply: () => ({ fault }) })
    const result = await runCli(args, { cwd: scratch({ 's.json': sessions }), env: server.env })
    expect([result.code, result.stderr.trim().split('\n').length, server.requests.length]).toEqual([code, 2, 1])
  })

  it('keeps the written probes and the trial of the judges, whatever the cache', async () => {
    let version = 0
    const written = () =>
      JSON.stringify([{ question: `Which came first, take ${++version}?`, answer: 'KX7000', evidence: 0 }])
    let readerIsDown = true
    const { requests } = await serve({
      reply(request) {
        if (request.model === 'w') return written()
        return request.model === 'm' && readerIsDown ? { fault: 'bad-request' } : lockerReplies(request)
      },
    })
    const run = { ...options, sessions: [sessions[0]], strategies: ['tail'], probeWriter: 'openai:w' }
    const place = { out: scratch(), cacheDir: false, resume: true }
    const { question } = (await bench({ ...run, ...place, cacheDir: scratch() })).sessions[0].probes.at(-1)
    expect(question).toContain('Which came first')
    readerIsDown = false
    requests.length = 0
    expect((await bench({ ...run, ...place })).complete).toBe(true)
    const asked = requests.splice(0).filter(({ text }) => text.includes('Which came first'))
    expect(asked.map(({ text }) => text.includes(question))).toEqual([true, true])
    await bench({ ...run, ...place })
    expect(requests).toEqual([])
  })

  it('takes an added or changed price, and puts it on all that was paid before', async () => {
    await serve()
    const run = { ...options, sessions: [sessions[0]], reader: 'anthropic:m', judges: ['anthropic:m'], batch: true }
    const at = (input) => ({ models: { 'anthropic:m': { price: { input, output: 5 * input } } } })
    const place = { out: scratch(), cacheDir: scratch(), resume: true }
    const figures = (dir) => [readCsv(dir, 'summary.csv'), readCsv(dir, 'usage.csv')]
    const clean = await benchIn({ ...run, ...at(2) })
    await bench({ ...run, ...place })
    await bench({ ...run, ...place, ...at(1), maxCost: 5 })
    await bench({ ...run, ...place, ...at(2) })
    expect(figures(place.out)).toEqual(figures(clean.dir))
    expect((await loadRun(place.out)).manifest.agentPrice.input).toBe(2)
    await expect(bench({ ...run, ...place })).rejects.toThrow('models was')
  })

  it('counts what was paid before it had a price toward the cap', async () => {
    const { requests } = await serve({ reply: () => (requests.length > 4 ? { fault: 'spend-limit' } : 'KX7000') })
    const run = { sessions, strategies: ['tail'], reader: 'openai:m', out: scratch(), cacheDir: false, concurrency: 1 }
    await bench({ ...run, outputReserve: 2 })
    // Each reply is two tokens, and so a dollar.
    const models = { 'openai:m': { price: { input: 0, output: 500_000 } } }
    const { stopped } = await bench({ ...run, outputReserve: 2, resume: true, models, maxCost: 4.5 })
    expect([stopped.reason, requests.length]).toEqual(['max-cost', 5])
  })

  it('warns of another server, but not of other credentials', async () => {
    const [first, second] = [await serve(), await serve()]
    const run = { sessions: [sessions[0]], strategies: ['tail'], reader: 'openai:m', out: scratch(), cacheDir: false }
    const warningsAt = async (url) =>
      (await bench({ ...run, resume: true, models: { 'openai:m': { baseUrl: `${url}/v1` } } })).warnings
    await warningsAt(first.url)
    expect(await warningsAt(first.url.replace('//', '//user:made-up@'))).toEqual([])
    expect(await warningsAt(second.url)).toEqual([expect.stringContaining('openai:m is on another server')])
  })

  it('is refused where a forgotten base URL would send the sessions to the vendor', async () => {
    await serve()
    const run = {
      sessions: [sessions[0]],
      strategies: ['tail'],
      reader: 'openai:m',
      out: scratch(),
      cacheDir: scratch(),
    }
    await bench(run)
    vi.stubEnv('OPENAI_BASE_URL', '')
    // With cacheOnly, nothing is sent even if the check fails.
    await expect(bench({ ...run, resume: true, cacheOnly: true })).rejects.toThrow('its vendor')
  })

  it('is refused while another run works in the folder', async () => {
    const run = { sessions: [sessions[0]], strategies: ['tail'], reader: 'openai:m', out: scratch(), cacheDir: false }
    let second
    const { requests } = await serve({
      async reply(request) {
        second ??= bench({ ...run, resume: true }).catch((error) => error)
        await second
        return lockerReplies(request)
      },
    })
    await bench(run)
    expect(await second).toMatchObject({ name: 'InputError', message: expect.stringContaining('is in use') })
    expect(requests).toHaveLength(8)
  })

  it('is left to bench by report, which names the incomplete run or shards', async () => {
    const cwd = scratch()
    const offline = (out, more) => bench({ sessions, strategies: ['tail'], out: join(cwd, out), ...more })
    const signal = AbortSignal.abort()
    await offline('whole', { signal })
    await offline('one', { shard: { index: 1, count: 2 } })
    await offline('two', { shard: { index: 2, count: 2 }, signal })
    const [whole, shards] = await Promise.all([
      runCli(['report', 'whole'], { cwd }),
      runCli(['report', 'one', 'two'], { cwd }),
    ])
    expect([whole.code, shards.code]).toEqual([3, 3])
    expect(whole.stderr).toContain('"bench" command again with: --resume --out whole')
    expect(shards.stderr.match(/--shard.*/g)).toEqual(['--shard 2/2 --resume --out two'])
  })

  it('names what changed, and never overwrites a run', async () => {
    const offline = { sessions, strategies: ['tail'], out: scratch() }
    await bench(offline)
    await expect(bench(offline)).rejects.toThrow(/already holds a run/)
    const resumed = (changes) => bench({ ...offline, resume: true, ...changes })
    await expect(resumed({ windows: [4096] })).rejects.toThrow('windows was [8192] and is now [4096]')
    await expect(resumed({ prompt: 'Other.' })).rejects.toThrow('prompt changed')
    await expect(resumed({ sessions: [sessions[0], lockerSession('b'), sessions[2]] })).rejects.toThrow(
      'session "b" differs',
    )
  })
})
