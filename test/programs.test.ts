import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { gate, readConfig, summarizeRun, updateBaseline } from '../src/index.js'
import { splitStrategies } from '../src/settings/strategy-settings.js'
import { hurryWatchdogs, until } from './processes.js'
import { scratch } from './run-cli.js'
import { benchIn, lockerSession } from './sessions.js'

const sessions = [...'abc'].map((id) => lockerSession(id))
const NODE = `"${process.execPath}"`

/** A program in a folder with a space in its name. It notes each start and end, and runs `onRequest` for each line. */
function program(onRequest = 'answer(request.messages)') {
  const dir = join(scratch(), 'my agent')
  mkdirSync(dir)
  writeFileSync(
    join(dir, 'mine.cjs'),
    `const note = (what) => require('fs').appendFileSync(__dirname + '/log', JSON.stringify(what) + '\\n')
     const answer = (messages) => console.log(JSON.stringify({ messages }))
     note({ env: process.env, args: process.argv.slice(2) })
     require('readline').createInterface(process.stdin).on('close', () => note('closed'))
       .on('line', (line) => { const request = JSON.parse(line); ${onRequest} })`,
  )
  const log = () =>
    existsSync(join(dir, 'log')) ? readFileSync(join(dir, 'log'), 'utf8').trim().split('\n').map(JSON.parse) : []
  return { dir, log, use: `exec:${NODE} '${dir}/mine.cjs'` }
}

it('commas within the quotes of a command part no strategies', () => {
  expect(splitStrategies(`tail, exec:sh -c "a, b" 'c,d',./it's.ts,full`)).toEqual([
    'tail',
    `exec:sh -c "a, b" 'c,d'`,
    "./it's.ts",
    'full',
  ])
})

it.each([1, 2])('is started once for each of %i threads, and closed', async (jobs) => {
  const { use, log } = program()
  const run = await benchIn({ sessions, jobs, strategies: [`${use} "a b"`, 'full'] })
  const [ours, full] = summarizeRun(run)
  expect([ours.fidelity.mean, ours.replayTokens]).toEqual([1, full.replayTokens])
  expect(log().flatMap(({ args }) => args ?? [])).toEqual(Array(jobs).fill('a b'))
  expect(log().filter((line) => line === 'closed')).toHaveLength(jobs)
})

it('gets no real key, under any name', async () => {
  onTestFinished(() => vi.unstubAllEnvs())
  const keys = {
    ANTHROPIC_AUTH_TOKEN: 'made-up-key-one',
    GEMINI_API_KEY: 'made-up-key-two',
    GATEWAY: 'made-up-key-three',
  }
  for (const [name, value] of Object.entries({ ...keys, COPY: 'Bearer made-up-key-one', MINE: 'kept' }))
    vi.stubEnv(name, value)
  const { use, log } = program()
  await benchIn({ sessions, strategies: [use], models: { 'openai:m': { apiKeyEnv: 'GATEWAY' } } })
  const { env } = log()[0]
  expect([env.MINE, Object.keys(env).filter((name) => env[name].includes('made-up-key'))]).toEqual(['kept', []])
})

it.each([
  ['crashes', 'throw new Error("no such index")', /ended with exit code 1.*no such index/s],
  ['prints', 'console.error("warming up"); console.log("Hello")', /"Hello".*warming up/s],
  ['answers twice', 'answer([]); answer([])', /answers no request/],
  ['answers with something else', 'console.log("[]")', /is no answer/],
  ['never ends its line', 'process.stdout.write("x".repeat(2e7))', /^.{0,100}characters.{0,2000}$/s],
])('one that %s is an error of its own', async (_fault, onRequest, message) => {
  const run = await benchIn({ sessions, strategies: [program(onRequest).use, 'tail'] })
  expect(summarizeRun(run).map(({ errors }) => errors)).toEqual([12, 0])
  expect(run.rows[0].error).toMatch(message)
})

it('one that gives no answer is given up, with the end of its standard error', async () => {
  const { use, log } = program('console.error("waiting for a lock"); setTimeout(note, 50, "asked")')
  const hurry = hurryWatchdogs()
  const running = benchIn({ sessions, strategies: [use, 'tail'] })
  await until(() => log().includes('asked'))
  hurry()
  const run = await running
  expect(summarizeRun(run).map(({ errors }) => errors)).toEqual([12, 0])
  expect(run.rows[0].error).toMatch(/no answer for 30 s.*waiting for a lock/s)
})

it.each([
  ['a log line', '{ level: "warn" }', 1],
  ['a line like an answer', '{ messages: [] }', 1],
  ['a line like an answer', '{ messages: [] }', 2],
])('%s on its output, %s, leaves no wrong score (%i threads)', async (_what, stray, jobs) => {
  // From the stray line on, each answer comes just after the next request: no line ever seems out of turn.
  const { use } = program(`
    const flush = () => globalThis.held && answer(globalThis.held)
    const strays = line.includes('locker bx1') && !require('fs').existsSync(__dirname + '/once')
    if (!strays && !globalThis.held) return answer(request.messages)
    if (strays) {
      require('fs').writeFileSync(__dirname + '/once', '')
      console.log(JSON.stringify(${stray}))
      process.stdin.on('end', flush)
    }
    flush()
    globalThis.held = request.messages`)
  const first = await benchIn({ sessions, jobs, strategies: [use] })
  expect([first.complete, first.rows.filter(({ retained }) => retained === false)]).toEqual([false, []])
  const resumed = await benchIn({ sessions, strategies: [use], out: first.dir, resume: true })
  expect(summarizeRun(resumed)).toMatchObject([{ errors: 0, fidelity: { mean: 1 } }])
})

it('a crash costs the replays under way, and the next starts the program again', async () => {
  const { use } = program('if (line.includes("locker bx2")) process.exit(7); answer(request.messages)')
  const { replays } = await benchIn({ sessions, strategies: [use] })
  expect(replays.map(({ status }) => status)).toEqual(['ok', 'error', 'ok'])
})

it('a config runs it from its own folder; a baseline or a stored run alone never does', async () => {
  const { dir, log } = program()
  writeFileSync(join(dir, 'c.yaml'), JSON.stringify({ strategies: [{ use: `exec:${NODE} mine.cjs`, label: 'mine' }] }))
  const options = { ...readConfig(join(dir, 'c.yaml')), sessions, windows: [8192], baseline: join(dir, 'baseline') }
  const stored = await benchIn(options)
  await updateBaseline({ ...options, out: scratch() })
  expect((await gate({ ...options, out: scratch() })).verdict).toBe('pass')

  const before = log().length
  for (const alone of [{ baseline: options.baseline }, { baseline: stored.dir }, { ...options, strategies: ['mine'] }])
    await expect(gate({ sessions, ...alone, out: scratch() })).rejects.toThrow(/never starts a program.*label "mine"/)
  await expect(updateBaseline({ sessions, baseline: options.baseline, out: scratch() })).rejects.toThrow('never starts')
  expect(log()).toHaveLength(before)

  writeFileSync(join(dir, 'mine.cjs'), '// Changed.', { flag: 'a' })
  await expect(benchIn({ ...options, out: stored.dir, resume: true })).rejects.toThrow('cannot be resumed')
})
