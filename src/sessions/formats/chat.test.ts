import { describe, expect, it } from 'vitest'
import { importValues, spoken } from '../../../test/import-values.js'

const hi = { role: 'user', content: 'hi' }
const prompt = { role: 'system', content: 'Be brief.' }
const calling = (id, args) => ({
  role: 'assistant',
  content: null,
  tool_calls: [{ id, function: { name: 'find', arguments: args } }],
})
const read = (...values) => importValues(values).drafts[0]

describe('OpenAI and Anthropic messages', () => {
  const messages = [prompt, hi]
  it.each([
    ['a message a line', messages],
    ['an array among others', [messages]],
    ['a request body', [{ messages }]],
    ['a body with a system field', [{ model: 'm', system: [{ type: 'text', text: 'Be brief.' }], messages: [hi] }]],
    ['a line of a batch', [{ body: { messages } }]],
    ['a tau-bench episode', [{ traj: messages }]],
  ])('reads %s', (_shape, values) => {
    expect(importValues(values).drafts).toEqual([{ system: 'Be brief.', messages: [hi] }])
  })

  it('gives a result to the latest unanswered call of its id, and keeps one that answers nothing', () => {
    const answer = (content) => ({ role: 'tool', tool_call_id: 'a', content })
    const draft = read(answer('stray'), calling('a', '{"q":1}'), calling('a', '{broken'), answer(''))
    expect(draft.messages[0]).toEqual({ role: 'system', content: 'stray' })
    expect(draft.messages.slice(1).map(({ toolCalls }) => toolCalls)).toEqual([
      [{ id: 'a', name: 'find', args: { q: 1 } }],
      [{ id: 'a', name: 'find', args: '{broken', result: '' }],
    ])
  })

  it('reads function calls of the older kind, and results that are data', () => {
    const draft = read(
      { role: 'assistant', content: '<think>Hmm.</think>', function_call: { name: 'now', arguments: '{}' } },
      { role: 'function', name: 'now', content: { hour: 9 } },
    )
    expect(draft.messages).toEqual([
      { role: 'assistant', content: '', toolCalls: [{ name: 'now', args: {}, result: '{"hour":9}' }] },
    ])
  })

  it('makes no person of Anthropic’s tool results', () => {
    const draft = read(
      { role: 'assistant', content: [{ type: 'redacted_thinking' }, { type: 'tool_use', id: 'a', name: 'see' }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'a', content: [{ type: 'image' }] }] },
    )
    expect(draft.messages).toEqual([
      { role: 'assistant', content: '', toolCalls: [{ id: 'a', name: 'see', result: '[image]' }] },
    ])
  })

  it('leaves out base64 wherever it stands', () => {
    const data = 'QUJD'.repeat(100)
    const content = [`see data:image/png;base64,${data}`, { type: 'novel', label: 'chart', data }]
    expect(spoken(read({ role: 'user', content }))).toEqual(['user: see [image]\n{"type":"novel","label":"chart"}'])
  })

  it('keeps the reply logged beside a request', () => {
    const response = { choices: [{ message: { role: 'assistant', content: 'hello' } }] }
    expect(spoken(read({ request: { messages: [hi] }, response }))).toEqual(['user: hi', 'assistant: hello'])
  })

  it('keeps every field of a bare array of our own messages', () => {
    const ours = [
      { ...prompt, id: 'x', at: '2026-03-02T09:14:00Z' },
      { role: 'assistant', content: '', speaker: 'Bot', toolCalls: [{ id: 'c', name: 'ls', result: 'a' }] },
    ]
    expect(read(...ours).messages).toEqual(ours)
  })

  it('refuses a mistyped role among our own messages', () => {
    expect(() => read({ ...hi, id: 1 }, { role: 'asistant', content: 'hello' })).toThrow(/test\.jsonl.*asistant/)
  })

  it('keeps the ids and times of messages from a chat log', () => {
    const { messages } = read({ ...hi, id: 7, timestamp: 1_700_000_000 })
    expect(messages).toEqual([{ ...hi, id: '7', at: '2023-11-14T22:13:20.000Z' }])
  })

  it.each([
    { messages: [hi] },
    { version: 1, messages: [prompt, hi] },
    { messages: [{ ...prompt, id: 'm1' }, hi] },
    { model: 'm', messages: [{ ...hi, toolCalls: [] }] },
    { name: 'a-package', version: '1.0.0' },
  ])('does not claim %j', (value) => {
    expect(importValues([value]).drafts).toEqual([])
  })
})

describe('SWE-agent', () => {
  it('reads actions as calls and observations as their results, with the demonstration as a prompt', () => {
    const history = [
      prompt,
      { role: 'user', content: 'An example.', is_demo: true },
      { role: 'user', content: 'Fix the bug.' },
      { role: 'assistant', content: 'Look.\n```\nls\n```', thought: 'Look.\n', action: 'ls\n' },
      { role: 'user', content: 'a.py' },
      { ...calling('a', '{}'), action: 'find' },
      { role: 'tool', tool_call_ids: ['a'], content: 'b.py' },
    ]
    expect(read({ history, trajectory: [{ observation: 'a.py' }] })).toEqual({
      system: 'Be brief.\n\nAn example.',
      messages: [
        { role: 'user', content: 'Fix the bug.' },
        {
          role: 'assistant',
          content: 'Look.',
          toolCalls: [{ name: 'shell', args: { command: 'ls' }, result: 'a.py' }],
        },
        { role: 'assistant', content: '', toolCalls: [{ id: 'a', name: 'find', args: {}, result: 'b.py' }] },
      ],
    })
  })
})

describe('ShareGPT', () => {
  it('reads the usual speakers, tools, and other names as people', () => {
    const turns = {
      system: 'Be brief.',
      Human: 'Time?',
      function_call: '{"name":"now"}',
      observation: '9',
      gpt: 'Nine.',
      guest: 'Late!',
    }
    const conversations = Object.entries(turns).map(([from, value]) => ({ from, value }))
    expect(read({ id: 7, conversations })).toEqual({
      id: '7',
      system: 'Be brief.',
      messages: [
        { role: 'user', content: 'Time?' },
        { role: 'assistant', content: '', toolCalls: [{ name: 'now', result: '9' }] },
        { role: 'assistant', content: 'Nine.' },
        { role: 'user', content: 'Late!', speaker: 'guest' },
      ],
    })
  })
})

describe('ChatGPT export', () => {
  const node = (parent, role, content, more = {}) => ({ parent, message: { author: { role }, content, ...more } })
  const mapping = {
    root: { message: null },
    a: node(
      'root',
      'user',
      { parts: [{ content_type: 'image_asset_pointer' }, 'Price?'] },
      { create_time: 1_700_000_000.5 },
    ),
    old: node('a', 'assistant', { parts: ['No idea.'] }),
    b: node('a', 'assistant', { content_type: 'thoughts', thoughts: [] }),
    c: node('b', 'assistant', { text: 'search("price")' }, { recipient: 'browser' }),
    d: node('c', 'tool', { result: 'Two shops' }),
    e: node('d', 'tool', { text: '4 euros' }),
    f: node('e', 'assistant', { parts: ['Four euros.'] }),
  }

  it('joins the results of a call and leaves out thoughts', () => {
    expect(read({ mapping }).messages).toEqual([
      { role: 'user', content: '[image]\nPrice?', at: '2023-11-14T22:13:20.500Z' },
      {
        role: 'assistant',
        content: '',
        toolCalls: [{ name: 'browser', args: 'search("price")', result: 'Two shops\n\n4 euros' }],
      },
      { role: 'assistant', content: 'Four euros.' },
    ])
  })

  it('follows the branch that was last shown', () => {
    expect(spoken(read({ mapping, current_node: 'old' }))).toEqual(['user: [image]\nPrice?', 'assistant: No idea.'])
  })
})

it.each([
  { id: 'a', conversations: [] },
  { mapping: {}, current_node: null },
])('knows the empty conversation %j, so that one of them does not spoil an export', (value) => {
  expect(read(value).messages).toEqual([])
})
