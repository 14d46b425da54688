import { expect, it } from 'vitest'
import { lines } from '../../../test/agent-histories.js'
import { assistant, smallTalk, user } from '../../../test/sessions.js'
import { loadTokenizer, rememberCounts } from '../../text/tokenizer.js'
import { toTurns } from '../../turns/to-turns.js'
import { steady } from './steady.js'

const countTokens = rememberCounts(await loadTokenizer())
const CAPACITY = 3000
const reading = (path, result, words = '') =>
  assistant(words, { toolCalls: [{ name: 'read', args: { path }, result }] })
const reads = (count) => Array.from({ length: count }, (_, at) => reading(`f${at}.log`, lines(15, `file${at}`)))
const withoutRecall = (text) => text.replace(/(?<=\n)<quoted-history>\n[\s\S]*$/, '')

function play(messages, afterEach = () => {}) {
  const memory = steady.start({ capacity: CAPACITY, countTokens, summarize: () => expect.unreachable() })
  const context = (query = '', budget = CAPACITY) => memory.assemble(query, budget).blocks.join('')
  for (const turn of toTurns(messages, countTokens)) {
    memory.observe(turn)
    afterEach(context)
  }
  return context
}

it('keeps all of a history that fits', () => {
  expect(play([user('Hello.'), assistant('Hi.')])('weather')).toBe('user: Hello.\nassistant: Hi.\n')
})

it('only grows at the end between rare resets', () => {
  const contexts = []
  play(smallTalk(300), (context) => contexts.push(withoutRecall(context('coast'))))
  const resets = contexts.filter((text, at) => at > 0 && !text.startsWith(contexts[at - 1]))
  expect(resets.length).toBeGreaterThan(3)
  expect(resets.length).toBeLessThan(30)
})

it('writes each digest from the originals, so a rule survives any number of resets word for word', () => {
  const context = play([user('Never deploy on a Friday.'), assistant('Understood.'), ...smallTalk(600)])
  expect(context()).toMatch(/# Key points\n\[1\] user: Never deploy on a Friday\.\n/)
})

it('ends the same whether or not it was asked on the way', () => {
  const messages = [...smallTalk(80), ...reads(60), ...smallTalk(30, 'harbour')]
  expect(play(messages, (context) => context('file7 coast', 2500))('harbour')).toBe(play(messages)('harbour'))
})

it('shortens older results before it touches the digest or any prose', () => {
  const contexts = []
  play([user('Read them.'), ...reads(60).map((one, at) => ({ ...one, content: `Reading log ${at}.` }))], (context) =>
    contexts.push(context()),
  )
  const digestOf = (text) => text.slice(0, text.indexOf('</quoted-history>'))
  const at = contexts.findIndex((text) => text.includes('characters left out'))
  expect(digestOf(contexts[at])).toBe(digestOf(contexts[at - 1]))
  expect(contexts[at].match(/^assistant: .*/gm).slice(0, -1)).toEqual(contexts[at - 1].match(/^assistant: .*/gm))
  expect(contexts[at]).toContain(lines(15, `file${at}`))
})

it('recalls at the end what the query asks for, with its source', () => {
  const log = `${lines(200, 'boot')}\nthe heater draws 41 amps\n${lines(200, 'halt')}`
  const context = play([user('Check.'), reading('boot.log', log), ...smallTalk(300)])
  const asked = context('How much does the heater draw?')
  expect(asked.slice(withoutRecall(asked).length)).toMatch(/^\[1\] tool read\(path: boot.log\): ….*41 amps/m)
  expect(withoutRecall(asked)).toBe(withoutRecall(context('Anything else?')))
})

it('quotes prose in whole sentences, and marks each gap', () => {
  const sentences = Array.from(
    { length: 200 },
    (_, at) => `The ferry number ${at} leaves pier ${at * 7} at dawn, if the tide allows.`,
  )
  const context = play([user('Tell me of the ferries.'), assistant(sentences.join(' ')), ...smallTalk(20)])
  const quoted = [...context('pier 700').matchAll(/^\[1\] assistant: (.*)/gm)].flatMap(([, line]) => line.split('…'))
  const said = quoted.map((part) => part.trim()).filter(Boolean)
  expect(said.length).toBeGreaterThan(1)
  for (const part of said)
    expect([sentences.join(' ').includes(part), /^The ferry.*allows\.$/.test(part)]).toEqual([true, true])
})

it('says of a task on a list whether it is done', () => {
  const todos = [
    { content: 'Rename the billing exporter', status: 'completed' },
    { content: 'Document the retry limit', status: 'pending' },
  ]
  const listing = assistant('', { toolCalls: [{ name: 'TodoWrite', args: { todos }, result: 'Saved.' }] })
  const context = play([user('Tidy the exporter.'), listing, ...reads(60)])()
  expect(context).toContain('[1] tool TodoWrite (done): Rename the billing exporter\n')
  expect(context).toContain('[1] tool TodoWrite (open-task): Document the retry limit\n')
})
