import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { loadTokenizer, none, summarizeRun, tail } from '../src/index.js'
import { contextText, readTexts } from '../src/store/texts.js'
import { BUILT_IN } from '../src/strategies/built-in/index.js'
import { assistant, benchIn, calling, lockerSession, smallTalk, user } from './sessions.js'

const countTokens = await loadTokenizer()

/** A strategy that keeps nothing, and writes down all that it is given. */
function spy() {
  const calls = []
  const strategy = {
    name: 'spy',
    start: ({ capacity }) => ({
      observe: (turn) => void calls.push({ turn }),
      assemble(query, budget) {
        calls.push({ query, budget, capacity })
        return { blocks: [] }
      },
    }),
  }
  return { calls, strategy }
}

describe('properties of a replay', () => {
  const words = fc.array(fc.constantFrom('port', 'staging', '5433', '倉庫', '\n', '/', '<|endoftext|>'), {
    maxLength: 120,
    size: 'max',
  })
  const message = fc.record({
    role: fc.constantFrom('user', 'assistant', 'assistant', 'system'),
    words,
    result: fc.option(words),
    day: fc.option(fc.integer({ min: 10, max: 12 })),
  })

  it('no context passes its budget unless refused, or holds a later turn', async () => {
    const property = fc.asyncProperty(
      fc.array(message, { minLength: 1, maxLength: 24, size: 'max' }),
      fc.integer({ min: 30, max: 900 }),
      async (drafts, window) => {
        const messages = drafts.map(({ role, words, result, day }, index) => ({
          role,
          content: `mark${index}x ${words.join(' ')}`,
          at: day ? `2026-03-${day}` : undefined,
          toolCalls:
            role === 'assistant' && result ? [{ name: 'run', result: `mark${index}x ${result.join(' ')}` }] : undefined,
        }))
        const probes = messages.map((_, index) => ({
          question: 'Which port?',
          answers: ['5433'],
          after: `m${index + 1}`,
        }))
        const run = await benchIn({
          sessions: [{ id: 's', messages, probes }],
          strategies: BUILT_IN,
          windows: [window],
          outputReserve: 10,
        })
        const texts = await readTexts(run.dir, 's')
        expect(run.complete).toBe(true)
        expect(run.replays.map(({ totals }) => totals.contexts.overruns)).toEqual(BUILT_IN.map(() => 0))
        for (const row of run.rows.filter(({ status }) => status === 'ok')) {
          const context = contextText(row.context, texts)
          const asked = Number(row.probe.slice(1)) - 1
          const turnEnd = drafts.findIndex(({ role }, index) => index >= asked && role === 'assistant')
          const latest = Math.max(-1, ...[...context.matchAll(/mark(\d+)x/g)].map((match) => Number(match[1])))
          expect(latest).toBeLessThanOrEqual(turnEnd < 0 ? Infinity : turnEnd)
          expect(row.contextTokens).toBe(countTokens(context))
          if (row.strategy !== 'full')
            expect(row.contextTokens).toBeLessThanOrEqual(window - 10 - countTokens('Which port?'))
        }
      },
    )
    await fc.assert(property, { seed: 11, numRuns: 20 })
  })
})

describe('what a strategy is told', () => {
  it('is the human text, with the step before where the agent goes on alone', async () => {
    const { calls, strategy } = spy()
    const messages = [
      user('Fix it.', { id: 'answer_7' }),
      calling('c1', 'secret'),
      assistant('Done.'),
      user('Thanks.'),
      assistant('Welcome.'),
    ]
    const probes = [{ question: 'What was it?', answers: ['hidden-answer'], evidence: ['answer_7'], after: 'm3' }]
    await benchIn({
      sessions: [{ id: 's', system: 'Be kind.', messages, probes }],
      strategies: [strategy],
      windows: [1000],
      outputReserve: 100,
    })
    expect(calls.map(({ query, turn }) => query ?? turn.index)).toEqual([
      'Fix it.',
      0,
      'Fix it.\nLooking.\nbash {"command":"ls"}',
      1,
      'What was it?',
      'Thanks.',
      2,
    ])
    expect(calls[0]).toMatchObject({ capacity: 897, budget: 894 })
    expect(JSON.stringify(calls)).not.toMatch(/answer_7|hidden-answer/)
  })

  it('is cut to a quarter of the window', async () => {
    const { calls, strategy } = spy()
    await benchIn({
      sessions: [{ id: 's', messages: [user('word '.repeat(999))] }],
      strategies: [strategy],
      windows: [1000],
    })
    expect(countTokens(calls[0].query)).toBeGreaterThan(240)
    expect(countTokens(calls[0].query)).toBeLessThanOrEqual(250)
  })
})

describe('the accounts', () => {
  const sessions = [lockerSession('a')]

  it('charge a refused or overrun turn the whole budget, and count its probes as misses', async () => {
    const giving = (name, context) => ({ name, start: () => ({ observe() {}, assemble: () => context }) })
    const strategies = [
      giving('refuses', { blocks: [], refused: true }),
      giving('overruns', { blocks: ['KX7000 '.repeat(999)] }),
    ]
    const messages = [user('Hi', { id: 'q' }), assistant('KX7000'), user('Hi'), assistant('Bye')]
    const probes = [{ question: 'Code?', answers: ['KX7000'], evidence: ['m2'] }]
    const run = await benchIn({ sessions: [{ id: 's', messages, probes }], strategies, windows: [612] })
    expect(summarizeRun(run)).toMatchObject(
      strategies.map(() => ({ replayTokens: 2 * 99, refusedTurns: 2, refused: 1, fidelity: { mean: 0 } })),
    )
  })

  it('leave the totals of a strategy that throws unknown, and the others whole', async () => {
    const throwing = {
      name: 'throws',
      start: () => ({ observe: (turn) => turn.index < 5 || JSON.parse('{'), assemble: () => ({ blocks: [] }) }),
    }
    const run = await benchIn({ sessions, strategies: [throwing, tail] })
    expect(run.complete).toBe(false)
    expect(summarizeRun(run)).toMatchObject([
      { errors: 4, fidelity: undefined, totalTokens: undefined },
      { errors: 0, fidelity: { mean: 1 } },
    ])
  })

  it('make a session whose system prompt leaves no room not applicable at that window', async () => {
    const run = await benchIn({
      sessions: [{ ...sessions[0], system: 'rule '.repeat(600) }],
      strategies: [tail],
      windows: [1024, 8192],
    })
    expect(run.rows.map(({ status }) => status)).toEqual([...Array(4).fill('not-applicable'), ...Array(4).fill('ok')])
    expect([run.complete, run.warnings]).toEqual([true, [expect.stringMatching(/not applicable at window 1024/)]])
  })

  it('show that fewer tokens can be dearer under prompt caching', async () => {
    const run = await benchIn({
      sessions: [
        { id: 's', messages: smallTalk(150), probes: sessions[0].probes.map((p) => ({ ...p, evidence: [] })) },
      ],
      strategies: ['tail', 'full'],
      windows: [2560],
      priceAs: 'anthropic:claude-haiku-4-5',
    })
    const [sliding, growing] = summarizeRun(run)
    expect(sliding.costUsd).toBeCloseTo(sliding.replayTokens / 1e6, 9)
    expect(sliding.costUsd).toBeLessThan(growing.costUsd)
    expect(sliding.cachedCostUsd).toBeGreaterThan(growing.cachedCostUsd)
  })

  it('keep abstention and needed probes out of fidelity', async () => {
    const probes = [
      ...sessions[0].probes,
      { question: 'Who?', answers: [] },
      { kind: 'needed', answers: ['KX7000'], evidence: ['ax0'], after: 'm20' },
    ]
    const [summary] = summarizeRun(await benchIn({ sessions: [{ ...sessions[0], probes }], strategies: [none] }))
    expect(summary).toMatchObject({
      probes: 6,
      fidelity: { probes: 4 },
      needed: { probes: 1, mean: 0 },
      abstention: undefined,
      costUsd: undefined,
    })
  })
})

it.each(['a', ' ', '7', '倉'])('replays a message that is a megabyte of %j', async (character) => {
  const { messages, probes } = lockerSession('a', { facts: 1 })
  const sessions = [
    { id: 's', messages: [user(character.repeat(2 ** 20 / Buffer.byteLength(character))), ...messages], probes },
  ]
  const run = await benchIn({ sessions })
  expect([run.complete, run.rows.at(-1)]).toMatchObject([true, { strategy: 'full', retained: true }])
})

describe('recorded', () => {
  const base = lockerSession('a', { facts: 3 })
  const session = {
    ...base,
    compactions: [{ after: 'm26', summary: 'The code of locker ax1 is KX7001.', keptFrom: 'ax2' }],
    probes: [...base.probes, { ...base.probes[0], after: 'm4' }],
  }

  it('is what the agent had after its compaction, and the others are held to its size', async () => {
    const run = await benchIn({ sessions: [session, lockerSession('b')], strategies: ['ranked', 'recorded'] })
    const rowsOf = (strategy) => run.rows.filter((row) => row.strategy === strategy)
    expect(rowsOf('recorded')).toMatchObject([
      { retained: false, miss: { cause: 'dropped-by-summarizer' } },
      { retained: true, evidenceKept: false },
      { retained: true, evidenceKept: true },
      { status: 'not-applicable' },
    ])
    const [real, held] = [rowsOf('recorded')[0], rowsOf('ranked@recorded')[0]]
    expect([real.window, held.window, held.retained]).toEqual([undefined, undefined, true])
    expect(held.contextTokens).toBeLessThanOrEqual(real.contextTokens)
  })

  it('does not apply to planted probes, or where the summary is unreadable', async () => {
    const planted = await benchIn({ sessions: [session], strategies: ['recorded'], plant: 2 })
    expect(planted.rows.filter(({ info }) => info.origin === 'planted').map(({ status }) => status)).toEqual([
      'not-applicable',
      'not-applicable',
    ])
    await expect(
      benchIn({ sessions: [{ ...base, compactions: [{ after: 'm26' }] }], strategies: ['recorded'] }),
    ).rejects.toThrow(/readable compaction/)
  })
})
