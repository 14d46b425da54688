import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { readMessages, renderMessages } from '../turns/read-messages.js'
import { toTurns } from '../turns/to-turns.js'
import { writeMessages } from '../turns/write-messages.js'
import { MESSAGE_FORMATS } from './formats.js'
import { whyRejected } from './why-rejected.js'

const turnsOf = (messages) => toTurns(messages, (text) => text.length)
const history = turnsOf([
  { role: 'user', content: 'Which port?' },
  {
    role: 'assistant',
    content: 'Looking.',
    toolCalls: [
      { name: 'read', args: { path: 'a.yml' }, result: 'port: 7412' },
      { name: 'read', args: { path: 'b.yml' }, result: 'none' },
    ],
  },
  { role: 'assistant', content: 'It is 7412.' },
  { role: 'user', content: 'Thanks.' },
])

describe.each(Object.values(MESSAGE_FORMATS))('$name', (format) => {
  const array = writeMessages(format, history, 'Be brief.')

  it('gives the text of the turns back', () => {
    const texts = history.flatMap(({ items }) => items.map(({ text }) => text))
    expect(renderMessages(array)).toEqual(['system: Be brief.\n', ...texts])
  })

  it('writes a valid request for any session', () => {
    const optional = (value) => fc.option(value, { nil: undefined })
    const call = fc.record({ name: fc.string(), args: optional(fc.jsonValue()), result: optional(fc.string()) })
    const role = fc.constantFrom('user', 'assistant', 'system')
    const message = fc.record({ role, content: fc.string(), toolCalls: fc.array(call, { maxLength: 2 }) })
    const isValid = (messages) => expect(whyRejected(format, writeMessages(format, turnsOf(messages)))).toBeUndefined()
    fc.assert(
      fc.property(fc.array(message, { minLength: 1 }), (messages) => void isValid(messages)),
      { seed: 1 },
    )
  })

  it('replaces one result in a copy', () => {
    const [{ id }] = readMessages(array)[2].toolCalls
    const changed = array.map((message) => format.withResult(message, id, 'cut'))
    const resultsIn = (messages) => readMessages(messages)[2].toolCalls.map(({ result }) => result)
    expect([resultsIn(changed), resultsIn(array)]).toEqual([
      ['cut', 'none'],
      ['port: 7412', 'none'],
    ])
  })

  it('names what the provider would reject', () => {
    expect(whyRejected(format, array.toSpliced(2, 1))).toBe('messages[2] has a result for "call_2", without its call')
    expect(whyRejected(format, array.toSpliced(3, 1))).toMatch(/messages\[2\] has the call "call_2", and its result/)
    expect(whyRejected(format, array.slice(0, 3))).toMatch(/its result does not follow/)
    expect(whyRejected(format, [])).toBe('there is no message to answer')
    expect(whyRejected(format, [{ role: 'human', content: 'Hi' }])).toMatch(/unknown role "human"/)
    expect(whyRejected(format, [{ role: 'user', content: null }])).toMatch(/neither a string nor a list/)
    expect(whyRejected(format, [null])).toMatch(/not an object/)
  })

  it("rejects another format's calls", () => {
    for (const other of Object.values(MESSAGE_FORMATS).filter((one) => one !== format))
      expect(whyRejected(format, writeMessages(other, history))).toBeDefined()
  })
})

it('carries speakers and days in the text', () => {
  const at = '2026-03-02T10:00:00Z'
  const turns = turnsOf([
    { role: 'user', speaker: 'Ana', content: 'Hi', at },
    { role: 'assistant', content: 'Hello', at },
  ])
  expect(writeMessages(MESSAGE_FORMATS.openai, turns).map(({ content }) => content)).toEqual([
    '[Mon 2 Mar 2026]\nAna: Hi',
    'Hello',
  ])
})
