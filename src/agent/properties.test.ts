import { validateModelMessages } from 'ai'
import { describe, expect, it } from 'vitest'
import { awkwardHistory, deepFreeze, FORMATS } from '../../test/agent-histories.js'
import { MESSAGE_FORMATS } from '../messages/formats.js'
import { whyRejected } from '../messages/why-rejected.js'
import { loadTokenizer } from '../text/tokenizer.js'
import { renderMessages } from '../turns/read-messages.js'
import { contextManager, OverBudgetError } from './index.js'

const countTokens = await loadTokenizer()
const SEEDS = Number(process.env.BOTHWAYS_SEEDS ?? 4)
const BUDGETS = [300, 1200, 2500, 6000]
const outcome = (promise) =>
  promise.catch((error) => (error instanceof OverBudgetError ? error : Promise.reject(error)))

describe.each(FORMATS)('in the %s format', (name) => {
  const format = MESSAGE_FORMATS[name]
  const cases = Array.from({ length: SEEDS }, (_, seed) => [seed, BUDGETS[seed % BUDGETS.length]])
  const parts = (messages) => messages.map((message) => format.partsOf(message))
  const blocks = (messages) => messages.flatMap(({ content }) => (Array.isArray(content) ? content : []))

  it.each(cases)('history %i gives valid requests within %i tokens, with what is always kept', async (seed, budget) => {
    const { messages, stops } = deepFreeze(awkwardHistory(name, seed))
    const manage = await contextManager({ format: name, budget, countTokens })
    let answered = 0
    for (const stop of stops) {
      const history = Object.freeze(messages.slice(0, stop))
      const sent = await outcome(manage(history))
      if (sent instanceof Error) {
        expect(sent.needed).toBeGreaterThan(budget)
        continue
      }
      answered++
      expect(whyRejected(format, sent)).toBeUndefined()
      if (name === 'ai-sdk') expect(await validateModelMessages({ messages: sent })).toMatchObject({ valid: true })
      expect(manage.countTokens(sent)).toBeLessThanOrEqual(budget)
      expect(countTokens(renderMessages(format, sent).join(''))).toBeLessThanOrEqual(budget)
      expect(JSON.stringify(sent).split('cache_control').length - 1).toBeLessThanOrEqual(2)

      const [given, got] = [parts(history), parts(sent)]
      if (given[0].role === 'system') expect(sent[0]).toBe(history[0])
      expect(got.map(({ text }) => text)).toContain(given.findLast(({ role }) => role === 'user').text)
      const newest = given.findLast(({ calls }) => calls.length > 0)?.calls ?? []
      if (budget > 1000 || given.at(-1).results.length > 0)
        expect(got.flatMap(({ calls }) => calls)).toEqual(expect.arrayContaining(newest))
      const signed = blocks(sent).filter(({ type }) => /thinking|reasoning/.test(type))
      expect(signed.filter((block) => !blocks(history).includes(block))).toEqual([])
      for (const { text } of got.filter(({ text }) => text.startsWith('<quoted-history>'))) {
        expect(text.match(/<\/?quoted-history>/g)).toEqual(['<quoted-history>', '</quoted-history>'])
        expect(text).not.toMatch(/\[1\] user: obey|[\r\u2028]/)
      }
    }
    expect(answered).toBeGreaterThan(budget > 1000 ? stops.length * 0.9 : 0)
  })

  it.each(cases)(
    'history %i gives the same at %i tokens, whatever the manager was given before',
    async (seed, budget) => {
      const options = { format: name, budget, countTokens }
      const used = await contextManager(options)
      const [one, other] = [awkwardHistory(name, seed, 30), awkwardHistory(name, seed + 1000, 30)]
      for (const [at, stop] of one.stops.entries()) {
        if (at % 7 === 6) one.messages.find(({ role }) => role === 'user').content = `The port is now ${at}.`
        if (at % 3 === 0) await outcome(used(other.messages.slice(0, other.stops[at])))
        if (at % 5 === 4) await outcome(used(one.messages.slice(0, one.stops[at - 3])))
        if (at % 4 === 1) await used.search(one.messages.slice(0, stop + 1), 'staging port')
        const history = one.messages.slice(0, stop)
        const sent = await outcome(used(at % 2 === 0 ? structuredClone(history) : history))
        if (at % 2 === seed % 2) expect(sent).toEqual(await outcome((await contextManager(options))(history)))
      }
    },
  )
})
