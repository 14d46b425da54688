import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { FORMATS, lines, loop, say, step } from '../../test/agent-histories.js'
import { brokenRules, partsIn, signedPrefixes } from '../../test/provider-rules.js'
import { Archive } from '../strategies/steady/archive.js'
import { contextManager } from './index.js'

const CASES = new URL('../../test/cases/', import.meta.url)
const read = (path) => JSON.parse(readFileSync(new URL(path, CASES), 'utf8'))
const user = (content) => ({ role: 'user', content })
const chat = (count) =>
  Array.from({ length: count }, (_, at) => [
    user(`What is in row ${at}?`),
    { role: 'assistant', content: lines(4, at) },
  ]).flat()

/** The request for a history that passes the budget, once it is known to fit and to break no rule. */
async function trimmed(format, budget, history) {
  const manage = await contextManager({ format, budget, cacheBreakpoints: 0 })
  const sent = await manage(history)
  expect([manage.countTokens(history) > budget, manage.countTokens(sent) <= budget]).toEqual([true, true])
  expect(brokenRules(format, sent, history)).toEqual([])
  return sent
}

it.each(readdirSync(new URL('valid-histories-refused', CASES)))(
  'takes %s, alone and behind a long chat',
  async (file) => {
    const format = FORMATS.find((name) => file.startsWith(name))
    const history = read(`valid-histories-refused/${file}`)
    expect(await (await contextManager({ format, budget: 10_000, cacheBreakpoints: 0 }))(history)).toEqual(history)
    expect((await trimmed(format, 3000, [...chat(80), ...history])).at(-1)).toBe(history.at(-1))
  },
)

describe('signed thinking', () => {
  const history = read('thinking-after-changed-prefix/history.json')

  it('is not sent after a digest that it was not written after', async () => {
    const sent = await trimmed('anthropic', 1100, history)
    expect([signedPrefixes(sent).size, sent.at(-2).content]).toEqual([0, [history.at(-2).content[1]]])
  })

  it('stays through a loop, except where the start of the request is rewritten', async () => {
    const manage = await contextManager({ format: 'anthropic', budget: 4000 })
    const [grown, signed] = [[...history], new Map()]
    let withNewest = 0
    for (let at = 0; at < 60; at++) {
      const sent = await manage(grown)
      const [reply, results] = step('anthropic', at, lines(8, at))
      reply.content.unshift({ type: 'thinking', thinking: 'Read on.', signature: `s${at}` })
      const prefixes = signedPrefixes([...sent, reply])
      for (const [signature, prefix] of prefixes) expect(prefix).toBe(signed.get(signature) ?? prefix)
      signed.set(`s${at}`, prefixes.get(`s${at}`))
      if (at >= 30 && prefixes.has(`s${at - 1}`)) withNewest++
      grown.push(reply, results)
    }
    expect(manage.countTokens(grown.slice(0, -60))).toBeGreaterThan(4000)
    expect(withNewest).toBeGreaterThan(20)
  })

  it('is the only reasoning that goes: other providers want theirs back with a call', async () => {
    const [reply, result] = step('openai', 'x', 'Done.')
    const reasoned = {
      ...reply,
      reasoning_content: 'Read.',
      reasoning_details: [{ type: 'reasoning.encrypted', data: 'x' }],
    }
    expect(await trimmed('openai', 1000, [...chat(30), user('Read it.'), reasoned, result])).toContain(reasoned)
  })
})

describe('a call that outlasts its turn', () => {
  it('has nothing after it but results', async () => {
    const history = read('pending-server-tool-call/ends-pending.json')
    expect((await trimmed('anthropic', 3000, history)).slice(-2)).toEqual(history.slice(-2))
  })

  it('is kept or left out with its result', async () => {
    const sent = await trimmed('anthropic', 1000, read('pending-server-tool-call/result-comes-later.json'))
    expect([0, 2]).toContain(JSON.stringify(sent).split('srvtoolu_02').length - 1)
  })

  it('stays while it runs, and has its late result shortened and later found', async () => {
    const [ask, call, started] = read('valid-histories-refused/anthropic-running-result.json')
    const running = [ask, call, started, ...loop('anthropic', 40)]
    expect(await trimmed('anthropic', 2000, running)).toContain(call)
    const late = { type: 'tool_result', tool_use_id: 'toolu_1', content: `327 crates graded\n${lines(900, 'crate')}` }
    const ended = running.with(-1, user([...running.at(-1).content, late]))
    expect(JSON.stringify(await trimmed('anthropic', 2000, ended))).toContain('327 crates graded')
    const manage = await contextManager({ format: 'anthropic', budget: 2000 })
    expect(await manage.search([...ended, ...loop('anthropic', 40, 40)], 'graded')).toContain('tool grade(): 327')
  })
})

it('counts the text of reasoning_details', async () => {
  const manage = await contextManager({ format: 'openai', budget: 9000 })
  expect(manage.countTokens(read('reasoning-and-compaction-not-counted/reasoning-details.json'))).toBeGreaterThan(3800)
})

it('counts a compaction block, and sends it ahead of the digest', async () => {
  const history = read('reasoning-and-compaction-not-counted/compaction-block.json')
  expect((await contextManager({ format: 'anthropic', budget: 900 })).countTokens([history[1]])).toBeGreaterThan(150)
  expect((await trimmed('anthropic', 900, history))[0]).toEqual(history[1])
})

describe('a later system message', () => {
  const history = read('later-developer-rule/history.json')
  const rule = history.find(({ role }) => role === 'developer')

  it('stays, in its own role', async () => {
    expect(await trimmed('openai', 800, history)).toContain(rule)
  })

  it.each(FORMATS)('is not pushed out by reminders in the %s format', async (format) => {
    const own = say(format, 'system', rule.content)
    const reminder = (at) => say(format, 'system', `The time is 10:${at}.`)
    const steps = Array.from({ length: 60 }, (_, at) => [...loop(format, 1, at), reminder(at)]).flat()
    expect(await trimmed(format, 2000, [user('Sort the sheets.'), own, ...steps])).toContain(own)
  })
})

it('puts no user message after a tool message', async () => {
  const history = read('user-message-after-tool-result/history.json')
  expect((await trimmed('openai', 3000, history)).at(-1)).toBe(history.at(-1))
  const answered = [...history, { role: 'assistant', content: 'They match.' }, ...chat(60), user('Thanks.')]
  expect(await trimmed('openai', 3000, answered)).toContain(history.at(-1))
})

it.each(FORMATS)('never redacts, in the %s format', async (format) => {
  const key = `sk-ant-api03-${'Zq7x'.repeat(12)}`
  const history = [user(`Always deploy with the API key ${key}.`), ...chat(60), user(`Log in with password hunter2x9.`)]
  const texts = (await trimmed(format, 1500, history)).flatMap(partsIn).map(({ text }) => text)
  expect([texts[0], texts.at(-1)]).toEqual([expect.stringContaining(key), history.at(-1).content])
})

it.each([
  ['anthropic', (last) => user([...last.content, { type: 'text', text: 'Keep the list up to date.' }])],
  ['openai', (last) => ({ ...last, content: `${last.content}\nKeep the list up to date.` })],
])('does not index the history anew for a passing reminder in the %s format', async (format, remind) => {
  const manage = await contextManager({ format, budget: 3000 })
  const history = [user('Fix the tests.'), ...loop(format, 40)]
  const reminded = () => history.with(-1, remind(history.at(-1)))
  await manage(reminded())
  const indexed = vi.spyOn(Archive.prototype, 'add')
  onTestFinished(() => indexed.mockRestore())
  for (let at = 40; at < 60; at++) {
    history.push(...loop(format, 1, at))
    await manage(reminded())
  }
  expect(indexed.mock.calls.length).toBe(20)
})

it('counts a text file by its text, however it is given', async () => {
  const manage = await contextManager({ format: 'ai-sdk', budget: 1000 })
  const text = lines(1000, 1)
  const [bytes, base64] = [Buffer.from(text), Buffer.from(text).toString('base64')]
  const count = (data) => manage.countTokens([user([{ type: 'file', mediaType: 'text/plain', data }])])
  const asText = manage.countTokens([user(text)])
  expect(asText).toBeGreaterThan(3200)
  for (const data of [
    bytes,
    base64,
    `data:text/plain;base64,${base64}`,
    { type: 'data', data: bytes },
    { type: 'text', text },
  ])
    expect(Math.abs(count(data) - asText)).toBeLessThan(10)
  expect(count('https://example.com/notes.txt')).toBeLessThan(1620)
})
