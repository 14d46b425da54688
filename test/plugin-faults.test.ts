import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { messageStrategy, summarizeRun } from '../src/index.js'
import { hasEnded, hurryWatchdogs, notedPid, until } from './processes.js'
import { runCli, scratch, startCli } from './run-cli.js'
import { serve } from './serve.js'
import { benchIn, lockerReplies, lockerSession } from './sessions.js'

const sessions = [...'abc'].map((id) => lockerSession(id))
const plugin = (members, name = 'mine') =>
  `export default { name: '${name}', start: ({ summarize }) => ({ observe() {}, assemble: () => ({ blocks: [] }), ${members} }) }`

it('a timer and a child process keep nothing alive, and what a plugin prints as it closes is shown', async () => {
  const cwd = scratch({
    's.json': sessions,
    'mine.mjs': `import { spawn } from 'node:child_process'
      setInterval(() => {}, 100)
      // It shares the command's output, which would stay open for as long as it lived.
      spawn(process.execPath, ['-e', 'setTimeout(() => {}, 200000)'], { stdio: 'inherit' })
      let closed = 0
      export default {
        name: 'mine',
        start: () => ({ observe() {}, assemble: () => ({ blocks: [] }), close: () => void closed++ }),
        close: () => console.log(\`closed \${closed} replays\`),
      }`,
  })
  const { code, stdout } = await runCli(['bench', 's.json', '--strategies', './mine.mjs', '--out', 'run'], { cwd })
  expect([code, stdout]).toEqual([0, expect.stringContaining('closed 3 replays')])
})

/** Notes in the file `pid` the process that is to be gone after the run. */
const NOTE = `import { exec, execSync, spawn } from 'node:child_process'
  import { existsSync, writeFileSync } from 'node:fs'
  const file = new URL('pid', import.meta.url).pathname
  const helper = 'echo $$ > ' + file + '; exec sleep 600'
  `
const STUCK = {
  spins: `${NOTE} export default () => { writeFileSync(file, String(process.pid)); for (;;); }`,
  'is blocked in a call': `${NOTE} export default () => execSync(helper)`,
}

it.each(Object.keys(STUCK))('a plugin that %s is ended, and the others finish', async (fault) => {
  const dir = scratch({ 'mine.mjs': STUCK[fault] })
  const hurry = hurryWatchdogs()
  const running = benchIn({ sessions, strategies: ['naive', join(dir, 'mine.mjs'), 'tail'], jobs: 1 })
  const pid = await notedPid(dir)
  hurry()
  const run = await running
  expect(summarizeRun(run).map(({ errors }) => errors)).toEqual([0, 12, 0])
  expect(run.rows.find(({ error }) => error).error).toMatch(/30 s without a pause/)
  await hasEnded(pid)
})

it.each([
  ['through a shell', `exec("sh -c '" + helper + "' | cat")`],
  ['detached', `spawn('sh', ['-c', helper], { detached: true, stdio: 'ignore' })`],
])('a helper that was started %s ends with the run', async (_how, start) => {
  const dir = scratch({
    'mine.mjs': `${NOTE} let child
      export default async (messages) => {
        child ??= ${start}
        while (!existsSync(file)) await new Promise(setImmediate)
        return messages
      }`,
  })
  expect((await benchIn({ sessions, strategies: [join(dir, 'mine.mjs')] })).complete).toBe(true)
  await hasEnded(await notedPid(dir))
})

it.each([
  ['SIGHUP', 'exec:read request; echo $$ > pid; exec sleep 600'],
  ['SIGKILL', 'exec:read request; echo $$ > pid; exec sleep 600'],
  ['SIGKILL', './mine.mjs'],
])('nothing outlives a command that gets %s while %s is stuck', async (signal, use) => {
  const cwd = scratch({ 's.json': sessions, 'mine.mjs': STUCK['is blocked in a call'] })
  const { child, done } = startCli(['bench', 's.json', '--strategies', use], { cwd })
  const pid = await notedPid(cwd)
  child.kill(signal)
  await Promise.all([done, hasEnded(pid)])
})

it.each([
  ['never settles', 'observe: () => new Promise(() => {})', /never settled/],
  ['exits', 'observe: () => process.exit(5)', /code 5/],
  ['is killed', 'observe: () => process.kill(process.pid, "SIGKILL")', /SIGKILL/],
  [
    'throws from a timer',
    'observe: () => new Promise(() => setTimeout(() => { throw new Error("late ".repeat(1e5)) }))',
    /^.{0,50}background: late.{0,2000}$/,
  ],
  ['throws a long message', 'observe() { throw new Error("request ".repeat(1e5)) }', /^.{0,2100}$/],
  [
    'gives a bad summary',
    'assemble: () => ({ blocks: [], summary: { block: 7, coveredTurns: 1 } })',
    /summary.block is not a string/,
  ],
])('a plugin that %s is an error of its own', async (_fault, members, message) => {
  const run = await benchIn({
    sessions,
    strategies: [join(scratch({ 'mine.mjs': plugin(members) }), 'mine.mjs'), 'tail'],
  })
  expect(summarizeRun(run).map(({ errors }) => errors)).toEqual([12, 0])
  expect(run.rows.find(({ error }) => error).error).toMatch(message)
})

it('a crash in the background is never laid on the plugin that is at work then', async () => {
  const dir = scratch({
    'bad.mjs': `${NOTE} export default (messages) => {
      setInterval(() => existsSync(file) && Promise.reject(new Error('late')), 5)
      return messages
    }`,
    'good.mjs': `${NOTE} export default async (messages) => {
      if (!existsSync(file)) await new Promise((go) => setTimeout(go, 100, writeFileSync(file, '')))
      return messages
    }`,
  })
  const run = await benchIn({ sessions, strategies: [join(dir, 'bad.mjs'), join(dir, 'good.mjs')] })
  const [bad, good] = summarizeRun(run)
  expect([bad.errors > 0, good.errors]).toEqual([true, 0])
})

it('a value of a sweep that ends the process costs no other value', async () => {
  const dir = scratch({
    'mine.mjs': `export const parameters = { size: 1 }
      export default (messages, { parameters }) => (parameters.size === 2 ? process.exit() : messages)`,
  })
  const run = await benchIn({ sessions, strategies: [{ use: join(dir, 'mine.mjs'), parameters: { size: [1, 2, 3] } }] })
  expect(summarizeRun(run).map(({ errors }) => errors)).toEqual([0, 12, 0])
})

it("plugins' calls are counted, and their replies are judged together with the other strategies'", async () => {
  await serve({ reply: lockerReplies })
  const asks = "async observe({ index }) { if (index < 2) await summarize({ system: '', text: 'turn ' + index }) }"
  const dir = scratch({ 'one.mjs': plugin(asks, 'one'), 'two.mjs': plugin('', 'two') })
  const strategies = [join(dir, 'one.mjs'), 'full', join(dir, 'two.mjs')]
  const run = await benchIn({ sessions, strategies, summarizer: 'openai:m', reader: 'openai:m', judges: ['openai:j'] })
  expect(summarizeRun(run).map(({ summarizations, fidelity }) => [summarizations, fidelity.mean])).toEqual([
    [6, 0],
    [0, 1],
    [0, 0],
  ])
  const log = readFileSync(join(run.dir, 'results.jsonl'), 'utf8').trim().split('\n').map(JSON.parse)
  expect(log.filter(({ type }) => type === 'verdict').map(({ marks }) => marks.length)).toEqual(Array(12).fill(3))
})

it('a request to the model has a limit', async () => {
  const huge = async (_messages, { model: { baseUrl, apiKey } }) => {
    const headers = { authorization: `Bearer ${apiKey}` }
    await fetch(`${baseUrl}/chat/completions`, { method: 'POST', headers, body: ' '.repeat(2 ** 25 + 1) }).catch(
      () => {},
    )
    return []
  }
  const { replays } = await benchIn({ sessions: sessions.slice(0, 1), strategies: [huge] })
  expect(replays).toMatchObject([{ status: 'error', error: expect.stringContaining('32 MB') }])
})

it('a nameless default export has the same name under a test runner as under Node', async () => {
  const { default: nameless } = await import('./nameless-function.js')
  expect(messageStrategy(nameless).name).toBe('default')
})

it('a file that ends its process while it loads is bad input', async () => {
  const strategies = [join(scratch({ 'mine.mjs': 'await new Promise(() => {})' }), 'mine.mjs')]
  await expect(benchIn({ sessions, strategies })).rejects.toMatchObject({
    name: 'InputError',
    message: /mine.mjs could not be loaded/,
  })
})

it('a file that imports a missing package is refused in one line that names it', async () => {
  const strategies = [join(scratch({ 'mine.ts': "import 'not-installed'" }), 'mine.ts')]
  await expect(benchIn({ sessions, strategies })).rejects.toThrow(/^[^\n]+could not be loaded: .*not-installed[^\n]*$/)
})

it('a strategy given to the library is closed, even after it has been given up', async () => {
  const closed = []
  let isStuck = false
  const stuck = {
    name: 'stuck',
    start: () => ({
      assemble: () => ({ blocks: [] }),
      observe: () =>
        new Promise(() => {
          isStuck = true
        }),
      close: () => void closed.push('replay'),
    }),
    close: () => void closed.push('strategy'),
  }
  const hurry = hurryWatchdogs()
  const running = benchIn({ sessions, strategies: [stuck, 'tail'] })
  await until(() => isStuck)
  hurry()
  const run = await running
  expect([summarizeRun(run).map(({ errors }) => errors), closed]).toEqual([
    [12, 0],
    ['replay', 'strategy'],
  ])
})
