import { describe, expect, it } from 'vitest'
import { pairings, summarizeRun } from '../src/index.js'
import { missionFindings } from '../src/reports/bench-verdict.js'
import { runText } from '../src/reports/run-text.js'
import { serve } from './serve.js'
import { assistant, benchIn, calling, lockerSession, smallTalk, user } from './sessions.js'

const lockers = ['a', 'b', 'c', 'd', 'e', 'f'].map((id) => lockerSession(id))
const ask = (id, answer, more) => ({ question: `What is ${id}?`, answers: [answer], evidence: [id], ...more })
const byStrategy = (run, metric) =>
  Object.fromEntries(summarizeRun(run).map((one) => [one.strategy, one[metric]?.mean]))

describe('ceiling', () => {
  // Compact shows its summarizer no tool result, and only the first 12,000 characters of a request.
  const session = {
    id: 's',
    messages: [
      user('The locker code is KX7001.', { id: 'early' }),
      calling('result', 'gate code KX7002'),
      ...smallTalk(90),
      user('The door code is KX7003.', { id: 'late' }),
      ...smallTalk(60),
    ],
    probes: [ask('early', 'KX7001'), ask('result', 'KX7002'), ask('late', 'KX7003')],
  }
  const strategies = ['compact', 'compact-rolling', 'tail']

  it('counts what the summarizer was shown, and is empty where nothing summarises', async () => {
    const run = await benchIn({ sessions: [session], strategies, windows: [1500] })
    expect(byStrategy(run, 'ceiling')).toEqual({ compact: 1 / 3, 'compact-rolling': 1, tail: undefined })
  })

  it('is the same whatever the model writes', async () => {
    await serve({ reply: () => 'Nothing of note. '.repeat(50) })
    const run = await benchIn({ sessions: [session], strategies, windows: [1500], summarizer: 'openai:scripted' })
    expect(byStrategy(run, 'retained')).toMatchObject({ compact: 0, 'compact-rolling': 0 })
    expect(byStrategy(run, 'ceiling')).toMatchObject({ compact: 1 / 3, 'compact-rolling': 1 })
  })
})

it('counts a retained value whose stale one is still there', async () => {
  const messages = [
    user('The code is KX7001.'),
    ...smallTalk(20),
    user('Now it is KX7002.', { id: 'code' }),
    assistant('Ok.'),
  ]
  const sessions = [{ id: 's', messages, probes: [ask('code', 'KX7002', { stale: ['KX7001'] })] }]
  const run = await benchIn({ sessions, strategies: ['full', 'tail', 'none'], windows: [900] })
  expect(byStrategy(run, 'besideStale')).toEqual({ full: 1, tail: 0, none: undefined })
})

describe('a winner', () => {
  const pairIn = async (options) => pairings(await benchIn({ windows: [900], ...options }))[0]
  const strategies = ['ranked', 'none']

  it('is named on written questions, and not on mined ones', async () => {
    const mined = lockers.map((one) => ({ ...one, probes: one.probes.map((probe) => ({ ...probe, origin: 'mined' })) }))
    expect(await pairIn({ sessions: lockers, strategies })).toMatchObject({ winner: 'ranked' })
    expect(await pairIn({ sessions: mined, strategies })).toMatchObject({ winner: undefined, withheld: 'mined' })
  })

  it("is not named over a model's summary on literal retention", async () => {
    await serve({ reply: () => 'Lockers were given codes.' })
    const options = { sessions: lockers, strategies: ['ranked', 'compact-rolling'], summarizer: 'openai:scripted' }
    expect(await pairIn(options)).toMatchObject({ winner: undefined, withheld: 'paraphrase' })
  })
})

it('a run opens on Compact against Thrift where both ran, and keeps the breakdowns for --verbose', async () => {
  const run = await benchIn({ sessions: lockers, strategies: ['ranked', 'compact', 'thrift'], windows: [900] })
  const [, opening] = runText(run).split('\n\n')
  expect(opening).toMatch(/^At window 900, .*Thrift.*Compact.*paired difference.*tokens.*summarization/s)
  expect([runText(run), runText(run, true)].map((text) => text.includes('Why probes were missed'))).toEqual([
    false,
    true,
  ])
  expect(missionFindings(await benchIn({ sessions: lockers, strategies: ['thrift'] }))).toEqual([])
})
