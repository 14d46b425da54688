import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { checkStrategy, loadTokenizer, summarizeRun } from 'bothways'
import { expect, it } from 'vitest'
import { readCsv, runCli, scratch } from '../test/run-cli.js'
import { serve } from '../test/serve.js'
import { assistant, benchIn, calling, lockerSession } from '../test/sessions.js'
import { startAgent } from './agent-loop.js'
import myAgent from './my-agent.js'
import peopleFirst from './people-first.js'

it('the plugin keeps the contract', async () => {
  expect(await checkStrategy(peopleFirst)).toEqual([])
})

it('the plugin runs from its file, with parameters from a config', async () => {
  const use = `${import.meta.dirname}/people-first.ts`
  const cwd = scratch({
    's.json': lockerSession('a'),
    'c.yaml': { strategies: [use, { use, label: 'deaf', parameters: { peopleShare: 0 } }] },
  })
  expect((await runCli(['bench', 's.json', '--config', 'c.yaml', '--out', 'run'], { cwd })).code).toBe(0)
  expect(readCsv(cwd, 'run', 'summary.csv')).toMatchObject([
    { strategy: 'people-first', fidelity: '1' },
    { strategy: 'deaf', fidelity: '0' },
  ])
})

it('the agent recalls an old detail within its capacity', async () => {
  const countTokens = await loadTokenizer()
  const sizes = []
  const say = await startAgent(async (history) => {
    sizes.push(countTokens(history))
    return { content: /backup bucket is (\S+)\./.exec(history)?.[1] ?? 'Fine.' }
  }, 300)
  await say('The backup bucket is vault-eu-7.')
  for (let day = 0; day < 100; day++) await say(`Nothing new happened on day ${day}.`)
  expect(await say('Which backup bucket do we use?')).toBe('vault-eu-7')
  expect(Math.max(...sizes)).toBeLessThanOrEqual(300)
})

const hasPython = spawnSync('python3', ['--version']).status === 0
const sessions = [...'ab'].map((id) => {
  const session = lockerSession(id, { facts: 12, gap: 30 })
  return {
    ...session,
    system: 'Be brief.',
    messages: session.messages.toSpliced(1, 1, calling('c', 'total 0'), assistant('Noted.')),
  }
})

/** Runs a message function, checks what holds for all of them, and gives the causes of its misses. */
async function causesUnder(file, use = join(import.meta.dirname, file)) {
  expect(
    readFileSync(join(import.meta.dirname, file), 'utf8')
      .trimEnd()
      .split('\n').length,
  ).toBeLessThan(25)
  const run = await benchIn({ sessions, strategies: [use], summarizer: 'openai:m' })
  expect(summarizeRun(run)).toMatchObject([{ errors: 0, refused: 0, refusedTurns: 0, invalidOutputs: 0 }])
  return run.rows.filter(({ session }) => session === 'a').map(({ miss }) => miss?.cause ?? 'kept')
}

it("the AI SDK's pruneMessages sheds the oldest facts", async () => {
  await serve()
  expect(new Set(await causesUnder('prune-messages.ts'))).toEqual(new Set(['shed', 'kept']))
})

it("LangChain's summarizer sees only the last 4,000 tokens of what it replaces", async () => {
  // This summarizer loses no fact that it is shown.
  const server = await serve({ reply: ({ text }) => text.match(/The code of locker \w+ is \w+\./g).join(' ') })
  const causes = await causesUnder('langchain-summary.ts')
  expect([causes[0], new Set(causes)]).toEqual(['never-summarized', new Set(['never-summarized', 'kept'])])
  const countTokens = await loadTokenizer()
  for (const { text } of server.requests) expect(countTokens(text.split('<messages>')[1])).toBeLessThan(4100)
})

it('the function in the docs is the one in my-agent.ts, and summarises through the endpoint', async () => {
  const read = (path) => readFileSync(join(import.meta.dirname, path), 'utf8')
  expect(read('../docs/plugins.md')).toContain(read('my-agent.ts'))
  await serve({ reply: () => 'They talked of the weather.' })
  expect(new Set(await causesUnder('my-agent.ts', myAgent))).toEqual(new Set(['dropped-by-summarizer', 'kept']))
})

it.skipIf(!hasPython)('the Python script summarises through the endpoint', async () => {
  await serve({ reply: () => 'They talked of the weather.' })
  const causes = await causesUnder('summarize.py', `exec:python3 "${import.meta.dirname}/summarize.py"`)
  expect(new Set(causes)).toEqual(new Set(['dropped-by-summarizer', 'kept']))
})
