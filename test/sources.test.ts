import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { readCsv } from './run-cli.js'
import { assistant, benchIn, calling, smallTalk, user } from './sessions.js'

const asking = (id, answer, evidence = [id]) => ({ id, question: 'Which code?', answers: [answer], evidence })
const session = {
  id: 's',
  messages: [
    user('The first code is KX7000.', { id: 'old' }),
    ...smallTalk(60),
    user('The second code is KX7001.', { id: 'mine' }),
    calling('call', 'code KX7002'),
    assistant('The last code is KX7003.', { id: 'reply' }),
    ...smallTalk(3),
  ],
  probes: [
    ...[asking('old', 'KX7000'), asking('mine', 'KX7001'), asking('call', 'KX7002'), asking('reply', 'KX7003')],
    asking('both', 'KX7001', ['mine', 'call']),
  ],
}

it("user-messages keeps the user's newest words alone, as the breakdown by source shows", async () => {
  const { dir } = await benchIn({
    sessions: [session],
    strategies: ['user-messages'],
    windows: [1024],
    outputReserve: 256,
  })
  const bySource = readCsv(dir, 'breakdown.csv').filter(({ by }) => by === 'source')
  expect(Object.fromEntries(bySource.map(({ group, fidelity }) => [group, Number(fidelity)]))).toEqual({
    assistant: 0,
    several: 1,
    tool: 0,
    user: 0.5,
  })
  expect(readFileSync(join(dir, 'report.html'), 'utf8')).toContain('Probe sources')
})
