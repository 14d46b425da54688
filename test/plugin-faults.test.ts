import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { summarizeRun } from '../src/index.js'
import { readCsv, runCli, scratch } from './run-cli.js'
import { serve } from './serve.js'
import { benchIn, lockerSession } from './sessions.js'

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

it('the command names a plugin that spins, finishes the rest and writes the reports', async () => {
  const cwd = scratch({ 's.json': sessions, 'mine.mjs': plugin('async observe() { await 0; for (;;); }') })
  const flags = ['--strategies', 'naive,./mine.mjs,tail', '--timeout', '3', '--jobs', '2', '--out', 'run']
  const { code, stdout } = await runCli(['bench', 's.json', ...flags], { cwd })
  expect([code, stdout]).toEqual([3, expect.stringMatching(/mine\): The strategy ran for 3 s without a pause/)])
  expect(readCsv(cwd, 'run', 'summary.csv').map(({ errors }) => errors)).toEqual(['0', '12', '0'])
  expect(existsSync(join(cwd, 'run', 'report.html'))).toBe(true)
})

it.each([
  ['never settles beside a timer', 'observe: () => new Promise(() => setInterval(() => {}, 100))', /no answer for 3 s/],
  ['exits', 'observe: () => process.exit(5)', /ended its thread with code 5/],
  [
    'throws from a timer',
    'observe: () => new Promise(() => setTimeout(() => { throw new Error("late") }))',
    /background: late/,
  ],
  [
    'gives a bad summary',
    'assemble: () => ({ blocks: [], summary: { block: 7, coveredTurns: 1 } })',
    /summary.block is not a string/,
  ],
])('a plugin that %s is an error of its own', async (fault, members, message) => {
  const dir = scratch({ 'mine.mjs': plugin(members), 'good.mjs': plugin('', 'good') })
  const run = await benchIn({
    sessions,
    strategies: [join(dir, 'good.mjs'), join(dir, 'mine.mjs'), 'tail'],
    timeout: fault.startsWith('never') ? 3 : undefined,
  })
  expect(summarizeRun(run).map(({ errors }) => errors)).toEqual([0, 12, 0])
  expect(run.rows.find(({ error }) => error).error).toMatch(message)
})

it('finds which of two plugins ended the thread while both waited for a model', async () => {
  await serve({ delayMs: 20 })
  const asks = (then) =>
    `async observe({ index }) { if (index < 2) { await summarize({ system: '', text: 'turn ' + index }); ${then} } }`
  const dir = scratch({ 'good.mjs': plugin(asks(''), 'good'), 'mine.mjs': plugin(asks('process.exit()')) })
  const run = await benchIn({
    sessions,
    strategies: [join(dir, 'mine.mjs'), join(dir, 'good.mjs')],
    summarizer: 'openai:m',
  })
  expect(summarizeRun(run)).toMatchObject([{ errors: 12 }, { errors: 0, summarizations: 6 }])
  expect(readFileSync(join(run.dir, 'usage.csv'), 'utf8')).toContain('openai:m')
})

it('a file that ends its thread while it loads is bad input', async () => {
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
  const stuck = {
    name: 'stuck',
    start: () => ({
      assemble: () => ({ blocks: [] }),
      observe: () => new Promise(() => {}),
      close: () => void closed.push('replay'),
    }),
    close: () => void closed.push('strategy'),
  }
  const run = await benchIn({ sessions, strategies: [stuck, 'tail'], timeout: 3 })
  expect([summarizeRun(run).map(({ errors }) => errors), closed]).toEqual([
    [12, 0],
    ['replay', 'strategy'],
  ])
})
