import { describe, expect, it } from 'vitest'
import { assistant, calling, lockerSession, smallTalk, user } from '../../test/sessions.js'
import { extractiveSummarizer } from '../models/extractive.js'
import { loadTokenizer } from '../text/tokenizer.js'
import { toTurns } from '../turns/to-turns.js'
import { naive } from './built-in/baselines.js'
import { BUILT_IN } from './built-in/index.js'
import { hybrid } from './built-in/ranked.js'
import { recorded } from './built-in/recorded.js'
import { compactRolling } from './built-in/rolling-summary.js'
import { mask, tail } from './built-in/tail.js'
import { thrift } from './built-in/thrift.js'
import { checkStrategy } from './plugins/check-strategy.js'

const countTokens = await loadTokenizer()

async function played(strategy, messages, capacity, summarize = async () => 'A summary.') {
  const requests = []
  const turns = toTurns(messages, countTokens)
  let now = 0
  const memory = strategy.start({
    capacity,
    countTokens,
    summarize: (request) => {
      requests.push({ ...request, turn: now })
      return summarize(request)
    },
  })
  for (const turn of turns) {
    now = turn.index
    await memory.observe(turn)
  }
  const context = async (query = '') => (await memory.assemble(query, capacity)).blocks.join('')
  return { requests, turns, context }
}

describe('the contract', () => {
  it.each([...BUILT_IN, recorded([])])('is kept by $name', async (strategy) => {
    expect(await checkStrategy(strategy)).toEqual([])
  })

  const keeping = (assemble, observe = () => {}) => ({ name: 'bad', start: () => ({ observe, assemble }) })
  it('catches an overrun, a throw, a changed turn and state changed by a question', async () => {
    const counting = {
      name: 'bad',
      start: (_setting, asked = { times: 0 }) => ({
        observe() {},
        assemble: () => ({ blocks: [`${asked.times++}`], refused: true }),
      }),
    }
    const breaches = await Promise.all(
      [
        keeping(() => ({ blocks: ['word '.repeat(99)] })),
        keeping(() => JSON.parse('{')),
        keeping(
          () => ({ blocks: [] }),
          (turn) => void turn.messages.pop(),
        ),
        counting,
      ].map((strategy) => checkStrategy(strategy)),
    )
    expect(breaches.map(String)).toEqual(
      [/passed its budget/, /It threw/, /changed a turn/, /side question/].map((pattern) =>
        expect.stringMatching(pattern),
      ),
    )
  })
})

describe('what a strategy keeps', () => {
  const work = [
    user('Begin with the blue folder.'),
    ...[1, 2, 3, 4, 5].map((n) => calling(`c${n}`, `output${n} ${'x y '.repeat(40)}`)),
  ]

  it('naive sheds tool results before any message, and tail does not', async () => {
    const [ofNaive, ofTail] = await Promise.all(
      [naive, tail].map(async (one) => (await played(one, work, 200)).context()),
    )
    expect([ofNaive.includes('blue folder'), ofNaive.match(/output\d/g)]).toEqual([true, ['output5']])
    expect([ofTail.includes('blue folder'), ofTail.match(/output\d/g)]).toEqual([false, ['output4', 'output5']])
  })

  it('tail passes over an item that could never fit', async () => {
    const { context } = await played(tail, [user('Begin.'), calling('c', 'x y '.repeat(500))], 100)
    expect(await context()).toBe('user: Begin.\nassistant: Looking.\n')
  })

  it('mask keeps every call, and the last three results', async () => {
    const text = await (await played(mask, work, 2000)).context()
    expect([text.match(/tool bash/g).length, text.match(/output\d/g)]).toEqual([5, ['output3', 'output4', 'output5']])
  })

  it('shows a date once for each day, and never matches on it', async () => {
    const messages = [
      user('one', { at: '2026-03-02T23:00:00-08:00' }),
      assistant('two', { at: '2026-03-02' }),
      user('three', { at: '2026-03-04' }),
    ]
    const { context, turns } = await played(naive, messages, 100)
    expect(await context()).toBe('[Mon 2 Mar 2026]\nuser: one\nassistant: two\n[Wed 4 Mar 2026]\nuser: three\n')
    expect(turns.map(({ qa }) => qa)).toEqual(['one\ntwo', 'three'])
  })

  it('refuses parameters that it does not have, or of the wrong type', () => {
    expect(() => thrift.with({ keep: 1 })).toThrow(/no parameter "keep".*keepRecent/)
    expect(() => thrift.with({ keepRecent: 'two' })).toThrow(/Give a number/)
  })

  it('hybrid recalls what its summary lost, after a start that no query changes', async () => {
    const { context } = await played(hybrid, lockerSession('a', { facts: 8, gap: 10 }).messages, 1500)
    const [first, second] = [await context('code of locker ax0'), await context('code of locker ax1')]
    const [stable, recalled] = first.split('[Recalled')
    expect(stable).toMatch(/^\[Earlier conversation, compacted summary\]\nA summary\./)
    expect(second.startsWith(stable)).toBe(true)
    expect(recalled).toContain('locker ax0 is KX7000')
  })
})

describe('compact-rolling', () => {
  it('shows the summarizer each turn once, or else keeps it word for word', async () => {
    const { requests, turns, context } = await played(compactRolling, smallTalk(200), 2000)
    const seen = requests.map(({ text }) => text).join('') + (await context())
    expect(turns.flatMap(({ items }) => items).filter(({ text }) => seen.split(text).length !== 2)).toEqual([])
    // 200 turns of 45 tokens, freeing well over 1,000 each time.
    expect(requests.length).toBeLessThanOrEqual(7)
  })

  it('does not fire while all fits', async () => {
    expect((await played(compactRolling, smallTalk(20), 2000)).requests).toEqual([])
  })

  it('splits an oversized tool result over several calls, each with the summary so far', async () => {
    const rows = Array.from({ length: 2000 }, (_, index) => `row ${index} ok`)
    const { requests } = await played(compactRolling, [calling('c', rows.join('\n'))], 3000)
    expect(requests.flatMap(({ text }) => text.match(/row \d+ ok/g))).toEqual(rows)
    expect(requests.map(({ text }) => text.includes('A summary.'))).toEqual(requests.map((_, index) => index > 0))
    expect(Math.max(...requests.map(({ text }) => countTokens(text)))).toBeLessThan(2100)
  })

  it('never lets an empty summary become the history', async () => {
    await expect(played(compactRolling, smallTalk(60), 1000, async () => ' ')).rejects.toThrow(/empty summary/)
  })
})

describe('the extractive summarizer', () => {
  const fact = 'user: The vault key must rotate before 14 March, says ticket OPS-4471.\n'
  const noise = Array.from({ length: 400 }, (_, index) => `09:${index % 60}:11 GET /health 200 ${index * 7}ms\n`).join(
    '',
  )
  const chatter = 'assistant: Sure, that sounds good to me.\n'.repeat(50)

  it('keeps a statement over logs and chatter, within its allowance', async () => {
    const summary = await extractiveSummarizer(countTokens)({
      system: '',
      text: noise + fact + chatter + noise,
      maxTokens: 100,
    })
    expect(summary).toContain('OPS-4471')
    expect(countTokens(summary)).toBeLessThanOrEqual(100)
  })

  it('carries facts from one summary to the next', async () => {
    const { context, requests } = await played(
      compactRolling,
      lockerSession('a', { facts: 6, gap: 30 }).messages,
      1500,
      extractiveSummarizer(countTokens),
    )
    expect(requests.length).toBeGreaterThan(5)
    expect((await context()).match(/KX\d+/g)).toEqual(['KX7000', 'KX7001', 'KX7002', 'KX7003', 'KX7004', 'KX7005'])
  })
})
