import { checkStrategy, loadTokenizer } from 'bothways'
import { expect, it } from 'vitest'
import { readCsv, runCli, scratch } from '../test/run-cli.js'
import { lockerSession } from '../test/sessions.js'
import { startAgent } from './agent-loop.js'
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
