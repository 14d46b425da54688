import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { bench } from '../src/index.js'
import { seededRandom } from '../src/support/random.js'
import { runCli, scratch, startCli } from './run-cli.js'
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

  it('ends as a clean run does after kill -9 at 20 moments, and sends again only what was in flight', async () => {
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
    for (let kill = 0; kill < 20; kill++) {
      callsLeft = 1 + Math.floor(random() * 5)
      running = start()
      expect((await running.done).code).toBeNull()
    }
    appendFileSync(join(cwd, 'run', 'results.jsonl'), '{"type":"probe","sess')
    running = start()
    expect((await running.done).code).toBe(0)
    expect(csvs(join(cwd, 'run'))).toEqual(clean.csvs)
    expect(server.requests.length).toBeLessThanOrEqual(clean.calls + 20 * 2)
  }, 300_000)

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
