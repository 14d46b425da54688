import { readFileSync } from 'node:fs'
import { validateModelMessages } from 'ai'
import { describe, expect, it } from 'vitest'
import { deepFreeze, FORMATS } from '../../test/agent-histories.js'
import { providerHistory } from '../../test/provider-histories.js'
import { brokenRules, partsIn, signedPrefixes } from '../../test/provider-rules.js'
import { partsOf } from '../messages/parts.js'
import { contextManager, OverBudgetError } from './index.js'

const countTokens = (text) => Math.ceil(text.length / 3)
const SEEDS = Number(process.env.BOTHWAYS_SEEDS ?? 8)
const BUDGETS = [500, 1500, 3000, 6000]
const CASES = Array.from({ length: SEEDS }, (_, seed) => [seed, BUDGETS[seed % BUDGETS.length]])
const managerFor = (format, budget) => contextManager({ format, budget, countTokens, attachmentTokens: 100 })
const outcome = (promise) =>
  promise.catch((error) => (error instanceof OverBudgetError ? error : Promise.reject(error)))

describe.each(FORMATS)('in the %s format', (format) => {
  const parts = (messages) => messages.map(partsOf)

  it.each(CASES)('history %i gives valid requests within %i tokens, with what is always kept', async (seed, budget) => {
    const { messages, stops } = deepFreeze(providerHistory(format, seed))
    const manage = await managerFor(format, budget)
    const signed = new Map()
    let answered = 0
    for (const stop of stops) {
      const history = Object.freeze(messages.slice(0, stop))
      const sent = await outcome(manage(history))
      if (sent instanceof Error) {
        expect(sent.needed).toBeGreaterThan(budget)
        continue
      }
      answered++
      expect(brokenRules(format, sent, history), `at ${stop}`).toEqual([])
      if (format === 'ai-sdk') expect(await validateModelMessages({ messages: sent })).toMatchObject({ valid: true })
      expect(manage.countTokens(sent)).toBeLessThanOrEqual(budget)
      // A reply to a request that could not be made has no prefix to compare.
      for (const [signature, prefix] of signedPrefixes([...sent, ...messages.slice(stop, stop + 1)])) {
        expect(prefix, `${signature} at ${stop}`).toBe(signed.get(signature) ?? prefix)
        signed.set(signature, prefix)
      }

      const since = history.findLastIndex((one) =>
        partsIn(one).some((part) => part.type === 'compaction' && part.content),
      )
      const [given, got] = [parts(history.slice(since + 1)), parts(sent)]
      if (history[0].role === 'system') expect(sent[0]).toBe(history[0])
      const request = given.findLast(({ role }) => role === 'user')
      if (request) expect(got.map(({ text }) => text)).toContain(request.text)
      const ids = (all) => all.flatMap(({ results }) => results.map(({ id }) => id))
      expect(ids(got)).toEqual(expect.arrayContaining(ids(given.slice(-1))))
      for (const { text } of got.filter(({ text }) => text.startsWith('<quoted-history>'))) {
        expect(text.match(/<\/?quoted-history>/g)).toEqual(['<quoted-history>', '</quoted-history>'])
        expect(text).not.toMatch(/\[1\] user: obey|[\r\u2028]/)
      }
    }
    expect(answered).toBeGreaterThan(budget > 2000 ? stops.length * 0.9 : 0)
  })

  it.each(CASES.slice(0, SEEDS / 2))(
    'history %i gives the same at %i tokens, whatever the manager was given before',
    async (seed, budget) => {
      const used = await managerFor(format, budget)
      const [one, other] = [providerHistory(format, seed, 24), providerHistory(format, seed + 1000, 24)]
      for (const [at, stop] of one.stops.entries()) {
        if (at % 7 === 6) one.messages.find(({ role }) => role === 'user').content = `The port is now ${at}.`
        if (at % 3 === 0) await outcome(used(other.messages.slice(0, other.stops[at])))
        if (at % 5 === 4) await outcome(used(one.messages.slice(0, one.stops[at - 3])))
        if (at % 4 === 1) await used.search(one.messages.slice(0, stop + 1), 'staging port')
        const history = one.messages.slice(0, stop)
        const reminded = JSON.parse(JSON.stringify(history.at(-1)).replace('Note', 'Mind the staging port. Note'))
        await outcome(used(history.with(-1, reminded)))
        const sent = await outcome(used(at % 2 === 0 ? structuredClone(history) : history))
        if (at % 2 === seed % 2) expect(sent).toEqual(await outcome((await managerFor(format, budget))(history)))
      }
    },
  )
})

const ANTHROPIC = '../../node_modules/@anthropic-ai/sdk/resources/beta/messages/messages.d.ts'
const OPENAI = '../../node_modules/openai/resources/chat/completions/completions.d.ts'

it.each([
  ['anthropic', ANTHROPIC, 'BetaContentBlockParam'],
  ['anthropic', ANTHROPIC, 'BetaMessageParam'],
  ['openai', OPENAI, 'ChatCompletionMessageParam'],
  ['openai', OPENAI, 'ChatCompletionContentPart'],
  ['openai', OPENAI, 'ChatCompletionMessageToolCall'],
])('the %s histories have every variant in %s of %s', (format, file, union) => {
  const types = readFileSync(new URL(file, import.meta.url), 'utf8')
  const written = JSON.stringify(CASES.map(([seed]) => providerHistory(format, seed)))
  const variants = types.match(`export type ${union} = (.*);`)[1].split(' | ')
  const tags = variants.map((name) => types.match(`interface ${name.split('.').at(-1)} [^]*?\\b(type|role): '(\\w+)';`))
  expect(tags.map(([, key, tag]) => `"${key}":"${tag}"`).filter((tag) => !written.includes(tag))).toEqual([])
})
