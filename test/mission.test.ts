import { statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { pairings, summarizeRun } from '../src/index.js'
import { verdictOf } from '../src/reports/bench-verdict.js'
import { runText } from '../src/reports/run-text.js'
import { contest, frontier, READER_GAP } from '../src/scoring/pairings.js'
import { standingsOf } from '../src/scoring/standings.js'
import { rowsByArm } from '../src/scoring/summarize-run.js'
import { serve } from './serve.js'
import { assistant, benchIn, calling, lockerSession, smallTalk, user } from './sessions.js'

const lockers = ['a', 'b', 'c', 'd', 'e', 'f'].map((id) => lockerSession(id))
const ask = (id, answer, more) => ({ question: `What is ${id}?`, answers: [answer], evidence: [id], ...more })
const byStrategy = (run, metric) =>
  Object.fromEntries(summarizeRun(run).map((one) => [one.strategy, one[metric]?.mean]))

it('writes a small page for a small run', async () => {
  const { dir } = await benchIn({ sessions: [lockers[0]], strategies: ['tail'] })
  expect(statSync(join(dir, 'report.html')).size).toBeLessThan(300_000)
})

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

  it("is named over a model's summary only by more than a reader could close", async () => {
    await serve({ reply: () => 'Lockers were given codes.' })
    const options = { sessions: lockers, strategies: ['ranked', 'compact-rolling'], summarizer: 'openai:scripted' }
    const run = await benchIn({ windows: [900], ...options })
    expect(pairings(run)[0]).toMatchObject({ winner: 'ranked' })

    // Each of 30 sessions has 100 probes, and the first arm is ahead on about this share of them.
    const leadOf = (share) => {
      const rows = (kept) =>
        Array.from({ length: 3000 }, (_, at) => ({
          ...{ session: `s${at % 30}`, probe: `p${at}`, info: {} },
          value: Number(at < kept),
        }))
      const [a, b] = rowsByArm(run)
      return contest(run, { ...a, rows: rows(3000 * share + 1) }, { ...b, rows: rows(0) }, 'fidelity')
    }
    expect(leadOf(READER_GAP - 0.01).withheld).toBe('paraphrase')
    expect(leadOf(READER_GAP + 0.01).winner).toBe('ranked')
  })

  // Compact never shows its summarizer a tool result, and a rolling summary does.
  const inResults = [...'abcdefgh'].map((id) => ({
    id,
    messages: [
      user(`Look in ${id}.`),
      calling('result', `${'It was a quiet day. '.repeat(30)} so kx${id}7002`),
      ...smallTalk(60).map((one) => ({ ...one, content: `${id}: ${one.content}` })),
    ],
    probes: [ask('result', `kx${id}7002`)],
  }))
  const onStandIn = (behind) => benchIn({ sessions: inResults, strategies: ['full', behind], windows: [600] })

  it.each([
    ['compact', 0, { winner: 'full' }],
    [{ use: 'compact-rolling', parameters: { summaryTokens: 5 } }, 1, { withheld: 'stand-in' }],
  ])('is named over the stand-in only if it holds up to the ceiling: %j', async (behind, ceiling, outcome) => {
    const run = await onStandIn(behind)
    expect(summarizeRun(run)[1]).toMatchObject({ fidelity: { mean: 0 }, atBest: { fidelity: { mean: ceiling } } })
    expect(pairings(run)[0]).toMatchObject(outcome)
    expect(runText(run).includes('0.00 to 1.00')).toBe(ceiling === 1)
  })

  it("is not named over a user's strategy on the stand-in, which has no ceiling", async () => {
    const start = ({ summarize }) => ({
      observe: () => summarize({ system: 'Summarise.', text: 'user: Hello.' }),
      assemble: () => ({ blocks: [] }),
    })
    const run = await onStandIn({ name: 'mine', start })
    expect(pairings(run)[0]).toMatchObject({ difference: { mean: 1 }, withheld: 'stand-in' })
  })

  it('is not named on the frontier against the stand-in', async () => {
    const strategies = ['thrift', { use: 'compact-rolling', parameters: { summaryTokens: 5 } }]
    const run = await benchIn({ sessions: lockers, strategies, windows: [900] })
    const [thrift, rolling] = summarizeRun(run)
    expect([pairings(run)[0].withheld, thrift.totalTokens < rolling.totalTokens]).toEqual(['stand-in', true])
    expect(frontier(run).map(({ unbeaten }) => unbeaten)).toEqual([true, true])
  })
})

it('a run of the earlier default strategies resumes with them', async () => {
  const options = { sessions: lockers.slice(0, 1), windows: [900] }
  const strategies = ['compact', 'thrift', 'naive', 'tail', 'compact-rolling', 'ranked', 'steady', 'full']
  const { dir } = await benchIn({ ...options, strategies })
  const resumed = await benchIn({ ...options, out: dir, resume: true })
  expect(summarizeRun(resumed).map(({ strategy }) => strategy)).toEqual(strategies)
})

describe('the verdict', () => {
  it('opens on Compact against Thrift, and keeps the breakdowns for --verbose', async () => {
    const run = await benchIn({ sessions: lockers, strategies: ['ranked', 'compact', 'thrift'], windows: [900] })
    const [opening] = runText(run).split('\n\n')
    expect(opening).toMatch(/^At window 900, .*Thrift.*Compact.*\n.*tokens.*summarization.*\n.*ranked/)
    expect(opening.split('\n').length).toBeLessThanOrEqual(4)
    expect(runText(run)).not.toContain('Why probes were missed')
    expect(runText(run, true)).toContain('Why probes were missed')
  })

  it('says so where a rolling summary is ahead of our own strategy, and only there', async () => {
    const saysSo = async (reply) => {
      await serve({ reply })
      const options = { strategies: ['ranked', 'compact-rolling'], summarizer: 'openai:scripted', cacheDir: false }
      const run = await benchIn({ sessions: lockers, windows: [900], ...options })
      return /rolling summary .* our own ranked/.test(verdictOf(run, standingsOf(run)[0]).choice.join())
    }
    const answers = lockers.flatMap(({ probes }) => probes.flatMap(({ answers }) => answers))
    expect(await saysSo(() => answers.join(' '))).toBe(true)
    expect(await saysSo(() => 'Nothing.')).toBe(false)
  })

  it('rests on the measure with most probes, and on the mined ones that were old enough to be lost', async () => {
    const said = (id) => user(`The ${id} code is KX7${id}.`, { id })
    const mined = (id, more) => ({ answers: [`KX7${id}`], evidence: [id], origin: 'mined', ...more })
    const needed = (id) => mined(id, { kind: 'needed' })
    const session = {
      id: 's',
      messages: [said('a'), said('b'), said('c'), ...smallTalk(60), said('d'), assistant('Ok.')],
      probes: [mined('a', { question: 'What is a?' }), needed('b'), needed('c'), needed('d')],
    }
    const run = await benchIn({ sessions: [session], strategies: ['tail', 'full'], windows: [600] })
    expect(standingsOf(run)).toMatchObject([
      {
        tooRecent: 1,
        metric: 'needed',
        entrants: [{ needed: { mean: 0, probes: 2 } }, { needed: { mean: 1, probes: 2 } }],
      },
    ])
  })
})
