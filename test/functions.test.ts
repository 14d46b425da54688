import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { validateModelMessages } from 'ai'
import OpenAI from 'openai'
import { describe, expect, it } from 'vitest'
import { bench, checkStrategy, estimate, gate, messageStrategy, summarizeRun } from '../src/index.js'
import { MESSAGE_FORMATS } from '../src/messages/formats.js'
import { whyRejected } from '../src/messages/why-rejected.js'
import { runText } from '../src/reports/run-text.js'
import { readCsv, scratch } from './run-cli.js'
import { serve } from './serve.js'
import { assistant, benchIn, calling, lockerReplies, lockerSession, smallTalk, user } from './sessions.js'

const lockers = ['a', 'b'].map((id) => lockerSession(id))
const small = { sessions: lockers, windows: [500], outputReserve: 100 }
const awkward = {
  id: 'awkward',
  system: 'Be brief.',
  messages: [
    assistant('Hello.', { at: '2026-03-02T09:00:00Z' }),
    user('The vault is at gate QZ41.', { id: 'evidence', speaker: 'Ana', at: '2026-03-03T09:00:00Z' }),
    calling('secret-evidence', 'port 7412'),
    calling('unanswered'),
    assistant(''),
    assistant('Again.', { id: 'again', toolCalls: [{ id: 'odd', name: 'a.b c', args: 'raw text', result: '' }] }),
    { role: 'system', content: 'A reminder.' },
    ...smallTalk(2),
  ],
  probes: [
    { question: 'Where is the vault?', answers: ['QZ41'], evidence: ['evidence'] },
    { question: 'Which port?', answers: ['7412'], evidence: ['secret-evidence'], after: 'again' },
  ],
}
const causesOf = ({ rows }) => rows.map(({ miss }) => miss?.cause)
const withoutName = (run, file, strategy) =>
  readCsv(run.dir, file).flatMap((row) =>
    row.strategy === strategy ? { ...row, strategy: '', invalid_outputs: '' } : [],
  )

/** Replaces all but the last message with a summary of `shown(older)`, through OpenAI's SDK. */
function summarising({ shown = (older) => older, onError = (error) => Promise.reject(error), key } = {}) {
  return async function summary(messages, { budget, countTokens, model, prompt }) {
    if (countTokens(messages) <= budget) return messages
    const client = new OpenAI({ baseURL: model.baseUrl, apiKey: key ?? model.apiKey })
    const text = await client.chat.completions
      .create({ model: model.name, messages: [{ role: 'system', content: prompt }, ...shown(messages.slice(0, -1))] })
      .then(({ choices }) => choices[0].message.content, onError)
    return [user(`Summary: ${text}`), messages.at(-1)]
  }
}
const asOneText = (older) => [user(older.map(({ content }) => content).join('\n'))]

describe.each(Object.keys(MESSAGE_FORMATS))('in the %s format', (format) => {
  it.each(['carried', 'full'])(
    'a function that returns its %s history scores and costs as full does',
    async (history) => {
      const given = []
      const same = messageStrategy((messages) => given.push(structuredClone(messages)) && messages, {
        name: 'same',
        format,
        history,
      })
      const run = await benchIn({ sessions: [awkward, ...lockers], strategies: ['full', same] })
      for (const file of ['probes.csv', 'sessions.csv'])
        expect(withoutName(run, file, 'same')).toEqual(withoutName(run, file, 'full'))
      for (const messages of given) {
        expect(whyRejected(MESSAGE_FORMATS[format], messages)).toBeUndefined()
        expect(messages.at(-1).role).toMatch(/user|tool/)
        if (format === 'ai-sdk') expect(await validateModelMessages({ messages })).toMatchObject({ valid: true })
      }
      expect(given[0][0]).toEqual({ role: 'system', content: 'Be brief.' })
      expect(JSON.stringify(given)).not.toContain('evidence')
    },
  )

  it('counts the outputs that the provider would reject, and shows the first', async () => {
    const lastOnly = messageStrategy((messages) => messages.slice(-1), { name: 'last', format })
    const session = { id: 's', messages: [user('Go.'), calling('c', 'ok'), assistant('Done.')] }
    const run = await benchIn({ sessions: [session], strategies: [lastOnly, 'tail'] })
    expect(readCsv(run.dir, 'summary.csv').map((row) => row.invalid_outputs)).toEqual(['1', ''])
    expect(runText(run)).toMatch(
      /1 invalid output of 2.* in s, at turn 2: messages\[0\] has a result for "call_2", without its call/,
    )
  })
})

it('carries on what a function returns for a turn, and nothing that it does for a probe', async () => {
  const seen = []
  const mark = (messages, { probe, budget }) => {
    seen.push([probe, budget, messages.map(({ content }) => content).join('|')])
    messages[0].content += probe ? '?' : '!'
    return probe ? messages.splice(0) : messages
  }
  const messages = [user('a', { id: 'a' }), assistant('b', { id: 'b' }), user('c'), assistant('d')]
  const sessions = [{ id: 's', messages, probes: [{ question: 'q', answers: ['a'], evidence: ['a'], after: 'b' }] }]
  const inputsWith = async (history) => {
    await benchIn({ sessions, strategies: [messageStrategy(mark, { history, ignoresQuery: true })] })
    return seen.splice(0)
  }
  expect(await inputsWith('carried')).toEqual([
    [false, 7680, 'a'],
    [true, 7680, 'a!|b|q'],
    [false, 7680, 'a!|b|c'],
  ])
  expect(await inputsWith('full')).toEqual([
    [false, 7680, 'a'],
    [true, 7680, 'a|b|q'],
    [false, 7680, 'a|b|c'],
  ])
})

it('holds the whole array to the budget, by the count that the function is given', async () => {
  const fill =
    (extra) =>
    (messages, { budget, countTokens }) => {
      const kept = [messages[0], user('x'), messages.at(-1)]
      kept[1].content += ' x'.repeat(budget - countTokens(kept) + extra)
      return kept
    }
  const strategies = [0, 1].map((extra) => ({ use: fill(extra), label: `over-${extra}` }))
  const run = await benchIn({ ...small, sessions: [{ ...lockers[0], system: 'Be brief. '.repeat(20) }], strategies })
  expect(summarizeRun(run)).toMatchObject([
    { refused: 0, refusedTurns: 0 },
    { refused: 4, refusedTurns: 24 },
  ])
  expect(run.rows.at(-1).miss.detail).toBe('It overran its budget: 401 tokens of 400.')
})

it('keeps the contract of any strategy', async () => {
  const newest = (messages, { budget, countTokens }) => {
    while (countTokens(messages) > budget) messages.shift()
    return messages
  }
  expect(await checkStrategy(messageStrategy(newest))).toEqual([])
})

it.each([
  [() => undefined, /returned nothing/],
  [(messages) => ({ messages }), /has to return an array/],
  [() => ['text'], /other than a message with a role, at index 0/],
])('names what is wrong with a result that is no messages', async (use, message) => {
  const run = await benchIn({ sessions: lockers, strategies: [use, 'tail'] })
  expect(summarizeRun(run).map(({ errors }) => errors)).toEqual([8, 0])
  expect(run.rows[0].error).toMatch(message)
})

describe('causes', () => {
  const one = { ...small, sessions: [lockers[0]], summarizer: 'openai:m' }

  it('is shed where no model was called', async () => {
    const run = await benchIn({ ...one, summarizer: undefined, strategies: [(messages) => messages.slice(-6)] })
    expect(causesOf(run)).toEqual(Array(4).fill('shed'))
    expect(run.rows[0].miss.detail).toBe('The function removed or shortened it at turn 4, with no model call.')
  })

  it.each([
    ['as messages', (older) => older, 'dropped-by-summarizer'],
    [
      'as JSON with escapes',
      (older) => [user(JSON.stringify(older.map(({ content }) => content.replaceAll(' ', '\n'))))],
      'dropped-by-summarizer',
    ],
    ['not at all', () => [user('Nothing.')], 'never-summarized'],
  ])('follows a detail that its model was sent %s', async (_, shown, cause) => {
    await serve({ reply: () => 'They talked of this and that.' })
    const run = await benchIn({ ...one, strategies: [summarising({ shown })] })
    expect(run.rows.slice(0, 3)).toMatchObject(Array(3).fill({ compacted: true, miss: { cause } }))
  })

  it.each([
    ['Never push to the main branch of the billing service.', 'dropped-by-summarizer'],
    ['Always quote invoice totals in Norwegian kroner.', 'never-summarized'],
  ])('follows the statement "%s" where only the start of its message was sent', async (statement, cause) => {
    await serve({ reply: () => 'They talked of this and that.' })
    const rules =
      'Never push to the main branch of the billing service. Always quote invoice totals in Norwegian kroner.'
    const probes = [{ kind: 'instruction', statement, answers: [], evidence: ['rules'] }]
    const sessions = [{ id: 's', messages: [user(rules, { id: 'rules' }), ...smallTalk(12)], probes }]
    const shown = (older) => [user(older[0].content.slice(0, 54))]
    const { rows } = await benchIn({ ...one, sessions, strategies: [summarising({ shown })] })
    expect(rows).toMatchObject([{ fate: 'lost', loss: { cause } }])
  })

  it('does not blame the model for an earlier summary that it was never sent', async () => {
    await serve()
    const shown = (older) => asOneText(older.filter(({ content }) => !content.startsWith('Summary')))
    const { rows } = await benchIn({ ...one, strategies: [summarising({ shown })] })
    expect(rows[0].miss).toEqual({ cause: 'never-summarized', detail: expect.stringMatching(/^It was in summary 1 /) })
  })
})

describe('its model calls', () => {
  const price = { input: 1000, output: 1000 }

  it.each(['openai:m', 'anthropic:m'])(
    'reach %s with their structure, and are estimated, counted and cached',
    async (summarizer) => {
      const server = await serve({ reply: () => 'All is well.' })
      const dir = scratch()
      const messages = [user('Go.'), calling('c', 'port 7412'), ...smallTalk(12)]
      const strategies = [summarising({ shown: (older) => [...older, user('Sum up.')] })]
      const options = {
        ...small,
        sessions: [{ id: 's', messages }],
        strategies,
        summarizer,
        cacheDir: join(dir, 'cache'),
      }
      expect(await estimate(options)).toMatchObject([
        { role: 'summarizer', calls: expect.toSatisfy((calls) => calls > 0) },
      ])
      expect(server.requests).toEqual([])

      for (const out of ['first', 'second']) {
        const run = await bench({ ...options, out: join(dir, out) })
        expect([summarizeRun(run)[0].summarizations, server.requests.length]).toEqual([1, 1])
      }
      const { messages: sent } = server.requests[0].body
      expect(whyRejected(MESSAGE_FORMATS[summarizer.split(':')[0]], sent)).toBeUndefined()
      expect(JSON.stringify(sent)).toMatch(/"(tool_call_id|tool_use_id)":"call_2","content":"port 7412"/)
    },
  )

  it('stop at the cap, though the function swallows the refusal', async () => {
    const server = await serve()
    const strategies = [summarising({ onError: () => '' })]
    const run = await benchIn({
      ...small,
      strategies,
      summarizer: 'openai:m',
      models: { 'openai:m': { price } },
      maxCost: 1,
    })
    expect([run.stopped?.reason, server.requests.length, causesOf(run).filter(Boolean)]).toEqual(['max-cost', 0, []])
  })

  it.each([
    ['fails', { fault: 'refusal' }, undefined, /refus/],
    ['has the wrong key', 'Fine.', 'mine', /went on after its model call was refused. The key is wrong/],
  ])('are an error, not a loss, where one %s and the function goes on', async (_, reply, key, message) => {
    await serve({ reply: () => reply })
    const run = await benchIn({
      ...small,
      strategies: [summarising({ onError: () => '', key })],
      summarizer: 'openai:m',
    })
    expect(run.rows).toMatchObject(Array(8).fill({ status: 'error', error: expect.stringMatching(message) }))
  })

  it('are answered offline by the extractive summarizer, and the report says so', async () => {
    const run = await benchIn({ ...small, strategies: [summarising()] })
    expect(summarizeRun(run)[0]).toMatchObject({
      errors: 0,
      refused: 0,
      summarizations: expect.toSatisfy((calls) => calls > 2),
    })
    expect(runText(run)).toContain('No model wrote the summaries')
  })
})

it('the gate compares two prompts on a function', async () => {
  await serve({ reply: (request) => (request.system === 'Forget.' ? 'Nothing happened.' : lockerReplies(request)) })
  const sessions = [...'abcdef'].map((id) => lockerSession(id, { facts: 2, gap: 10 }))
  const verdictOn = async (prompt) => {
    const [out, strategies] = [scratch(), [summarising({ shown: asOneText })]]
    const options = { ...small, sessions, strategies, summarizer: 'openai:m', repeats: 1, cacheDir: false, out }
    return (await gate({ ...options, prompt, against: 'Keep codes.', margin: 0.6 })).verdict
  }
  expect([await verdictOn('Keep the codes.'), await verdictOn('Forget.')]).toEqual(['pass', 'regression'])
})

it('a file gives the same bytes on any number of threads; once its code changes, resume refuses and the gate compares', async () => {
  const dir = scratch({
    'compact.ts': "import { KEPT } from './size.js'\nexport default (messages: object[]) => messages.slice(-KEPT)",
    'size.ts': 'export const KEPT = 40',
  })
  const options = { sessions: [...'abcde'].map((id) => lockerSession(id)), strategies: [join(dir, 'compact.ts')] }
  for (const jobs of [1, 2]) await bench({ ...options, jobs, out: join(dir, `${jobs}`) })
  for (const file of ['summary.csv', 'probes.csv'])
    expect(readFileSync(join(dir, '2', file), 'utf8')).toBe(readFileSync(join(dir, '1', file), 'utf8'))
  expect(readCsv(dir, '1', 'summary.csv')).toMatchObject([{ strategy: 'compact.ts', fidelity: '0.75' }])

  writeFileSync(join(dir, 'size.ts'), 'export const KEPT = 4')
  await expect(bench({ ...options, out: join(dir, '1'), resume: true })).rejects.toThrow(
    'cannot be resumed: the source of compact.ts changed.',
  )
  const { verdict, changes } = await gate({
    ...options,
    baseline: join(dir, '1'),
    out: join(dir, 'gate'),
  })
  expect([verdict, changes]).toEqual(['regression', ["The strategy compact.ts: its plugin's source changed."]])
})
