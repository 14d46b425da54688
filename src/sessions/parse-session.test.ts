import { describe, expect, it } from 'vitest'
import { InputError } from '../support/errors.js'
import { parseSession } from './parse-session.js'

const user = { role: 'user', content: 'Staging is down.' }
const reply = { role: 'assistant', content: 'Checking.', toolCalls: [{ name: 'bash', result: '5433 down' }] }
const probe = { question: 'Which port?', answers: ['5433'] }
const withProbe = (fields) => ({ messages: [user, reply], probes: [{ ...probe, ...fields }] })
const parse = (value) => parseSession(value, 'outage')

describe('parseSession', () => {
  it('fills in ids and kinds, with keys in a fixed order', () => {
    const messages = [{ content: 'Hi', role: 'user' }, reply]
    expect(JSON.stringify(parse({ probes: [probe], messages }))).toBe(
      '{"version":1,"id":"outage","messages":[{"id":"m1","role":"user","content":"Hi"},' +
        '{"id":"m2","role":"assistant","content":"Checking.","toolCalls":[{"id":"c1","name":"bash","result":"5433 down"}]}],' +
        '"probes":[{"id":"p1","kind":"fact","question":"Which port?","answers":["5433"],"evidence":[]}]}',
    )
  })

  it('reads a loosely written session as the tidy one', () => {
    const loose = {
      id: 7,
      system: null,
      Messages: [{ id: 1, Role: ' USER', content: 'Hi', at: '2 March 2026', toolcalls: [{ name: 'ls', result: [1] }] }],
      probes: [{ kind: 'Needed', answers: 5433, evidence: [1], after: 1 }],
    }
    const toolCalls = [{ id: 'c1', name: 'ls', result: '[1]' }]
    expect(parse(loose)).toEqual({
      version: 1,
      id: '7',
      messages: [{ id: '1', role: 'user', content: 'Hi', at: '2026-03-02', toolCalls }],
      probes: [{ id: 'p1', kind: 'needed', answers: ['5433'], evidence: ['1'], after: '1' }],
    })
  })

  it('never gives a default id that the author has used', () => {
    expect(parse({ messages: [user, { ...user, id: 'm1' }] }).messages.map(({ id }) => id)).toEqual(['m1-2', 'm1'])
  })

  it('accepts a tool call of the `after` message as evidence', () => {
    expect(parse(withProbe({ evidence: ['c1'], after: 'm2' })).probes[0].evidence).toEqual(['c1'])
  })

  const callNamedX = { ...reply, toolCalls: [{ id: 'x', name: 'ls' }] }
  const deepCall = { name: 'ls', args: JSON.parse(`${'['.repeat(300)}${']'.repeat(300)}`) }
  const twice = { ...probe, id: 'a' }
  it.each([
    ['a newer version', { version: 99, turns: [] }, /"version" is 99.*Upgrade/],
    ['no messages', { messages: [] }, /no messages/],
    ['a missing field', { messages: [user, { role: 'user' }] }, /message 2, "content" is missing/],
    ['a wrong type', { messages: [{ ...user, content: {} }] }, /"content" is an object. Make it text/],
    ['an unknown role', { messages: [{ ...user, role: 'bot' }] }, /message 1, "role" is "bot"/],
    ['an ambiguous date', { messages: [{ ...user, at: '1/2/2026' }] }, /"at" "1\/2\/2026" could be/],
    ['a misspelt field', withProbe({ evidense: ['m1'] }), /probe 1 .*"evidense".*Rename it to "evidence"/],
    ['an unknown field', withProbe({ weight: 2 }), /no field "weight"/],
    ['a probe without answers', withProbe({ answers: undefined }), /"answers" is missing/],
    ['a blank answer', withProbe({ answers: [' '] }), /"answers" item 1 is empty/],
    ['a number that lost digits', withProbe({ answers: [2 ** 60] }), /Put it in quotes/],
    ['a probe without a question', withProbe({ question: undefined }), /"p1" has no question/],
    ['an id on a message and a call', { messages: [{ ...user, id: 'x' }, callNamedX] }, /duplicate id "x"/],
    ['a probe id used twice', { messages: [user], probes: [twice, twice] }, /duplicate probe id "a"/],
    ['missing evidence', withProbe({ evidence: ['m93'] }), /"p1" cites evidence "m93".*ends at "m2"/],
    ['later evidence', withProbe({ evidence: ['c1'], after: 'm1' }), /later evidence "c1"/],
    ['a probe after a missing message', withProbe({ after: 'm9' }), /asked after "m9"/],
    ['a compaction after a missing message', { messages: [user], compactions: [{ after: 'm9' }] }, /compaction 1/],
    ['an oversized message', { messages: [{ ...user, content: 'a'.repeat(1e7 + 1) }] }, /"m1" is longer than/],
    ['deeply nested arguments', { messages: [{ ...reply, toolCalls: [deepCall] }] }, /nested too deeply/],
  ])('refuses %s', (_name, value, message) => {
    expect(() => parse(value)).toThrow(InputError)
    expect(() => parse(value)).toThrow(message)
  })
})
