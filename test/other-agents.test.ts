import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { InputError, toTurns } from '../src/index.js'
import { CASES, folderOf, readAll } from './read-files.js'

/** A line for each message, with its calls. */
async function read(source) {
  const path = Array.isArray(source) ? folderOf({ 'in.jsonl': source }) : join(CASES, source)
  const { sessions, warnings } = await readAll(path)
  const lines = sessions[0].messages.map(({ role, content, toolCalls = [] }) =>
    [`${role}: ${content}`.trim(), ...toolCalls.map((c) => `${c.name}(${JSON.stringify(c.args)}) = ${c.result}`)].join(
      ' ',
    ),
  )
  return { lines, warnings, session: sessions[0] }
}

const ask = { role: 'user', content: 'Heat?' }
const done = { role: 'assistant', content: 'Hot.' }
const input = { n: 2 }
const call = { toolCallId: 'c', toolName: 'kiln' }
const text = (text) => ({ type: 'text', text })
const SHAPES = {
  OpenAI: [
    ask,
    { role: 'assistant', content: null, tool_calls: [{ id: 'c', function: { name: 'kiln', arguments: '{"n":2}' } }] },
    { role: 'tool', tool_call_id: 'c', content: '1040' },
    done,
  ],
  Anthropic: [
    { role: 'user', content: [text('Heat?')] },
    { role: 'assistant', content: [{ type: 'tool_use', id: 'c', name: 'kiln', input }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c', content: [text('1040')] }] },
    done,
  ],
  'the AI SDK': [
    ask,
    {
      role: 'assistant',
      content: [
        { type: 'reasoning', text: 'Hmm.' },
        { type: 'tool-call', ...call, input },
      ],
    },
    { role: 'tool', content: [{ type: 'tool-approval-response', approvalId: 'a', approved: true }] },
    { role: 'tool', content: [{ type: 'tool-result', ...call, output: { type: 'json', value: 1040 } }] },
    done,
  ],
  'the AI SDK 4': [
    ask,
    { role: 'assistant', content: [{ type: 'tool-call', ...call, args: input }] },
    { role: 'tool', content: [{ type: 'tool-result', ...call, result: 1040 }] },
    done,
  ],
  "the AI SDK's screen": [
    { id: 'a', role: 'user', parts: [text('Heat?')] },
    {
      id: 'b',
      role: 'assistant',
      parts: [
        { type: 'step-start' },
        { type: 'tool-kiln', toolCallId: 'c', input, output: 1040 },
        { type: 'step-start' },
        text('Hot.'),
      ],
    },
  ],
  "the AI SDK 4's screen": [
    { id: 'a', ...ask },
    { id: 'b', role: 'assistant', content: '', toolInvocations: [{ ...call, args: input, result: '1040' }] },
    done,
  ],
  Gemini: [
    { role: 'user', parts: [{ text: 'Heat?' }] },
    { role: 'model', parts: [{ text: 'Hmm.', thought: true }, { functionCall: { name: 'kiln', args: input } }] },
    { role: 'user', parts: [{ functionResponse: { name: 'kiln', response: { output: '1040' } } }] },
    { role: 'model', parts: [{ text: 'Hot.' }] },
  ],
  Bedrock: [
    { role: 'user', content: [{ text: 'Heat?' }] },
    { role: 'assistant', content: [{ toolUse: { toolUseId: 'c', name: 'kiln', input } }] },
    { role: 'user', content: [{ toolResult: { toolUseId: 'c', content: [{ text: '1040' }] } }] },
    done,
  ],
}

describe.each(Object.entries(SHAPES))('messages of %s', (_name, messages) => {
  it('give a call with its result, bare or in an object', async () => {
    for (const values of [messages, [{ messages }]]) {
      expect(await read(values)).toMatchObject({
        lines: ['user: Heat?', 'assistant: kiln({"n":2}) = 1040', 'assistant: Hot.'],
        warnings: [],
      })
    }
  })

  it('become the same turns as ours', () => {
    const ours = [
      ask,
      { role: 'assistant', content: '', toolCalls: [{ name: 'kiln', args: input, result: '1040' }] },
      done,
    ]
    const system = { role: 'system', content: 'Be brief.' }
    const count = (text) => text.length
    expect(toTurns([system, ...messages], count)).toEqual(toTurns([system, ...ours], count))
  })
})

describe('what is not understood', () => {
  const cases = [
    ['a part', { role: 'assistant', content: [{ type: 'action', verb: 'ls' }] }, 'action: 1'],
    [
      'a call with its arguments elsewhere',
      { role: 'assistant', content: [{ type: 'tool_use', name: 'ls', params: {} }] },
      'tool_use: 1',
    ],
    ['a field of calls', { role: 'assistant', content: [], functionCalls: [{ name: 'ls' }] }, 'functionCalls: 1'],
    ['calls that are text', { role: 'assistant', content: null, tool_calls: 'ls()' }, 'tool_calls: 1'],
    ['text in another field', { role: 'assistant', message: 'Hot.' }, 'message: 1'],
    ['a role', { role: 'critic', content: 'No.' }, 'role critic: 1'],
  ]
  it.each(cases)('is counted in a warning, and refused by toTurns: %s', async (_name, message, counted) => {
    expect((await read([ask, message])).warnings).toEqual([expect.stringContaining(`1 part of messages (${counted})`)])
    expect(() => toTurns([ask, message], () => 1)).toThrow(InputError)
  })

  it("is not a person's words where it comes from a tool", async () => {
    const { lines } = await read([ask, done, { role: 'user', content: [{ type: 'observation', value: 'a.py' }] }])
    expect(lines[2]).toMatch(/^system: .*a\.py/)
  })
})

it.each([
  [
    'vercel-model-messages',
    ['user: How hot is kiln 2?', 'assistant: read_kiln({"kiln":2}) = 1040 C', 'assistant: It is at 1040 degrees.'],
  ],
  [
    'mini-swe-observations',
    [
      'user: Fix the glaze script.',
      'assistant: I will look. shell({"command":"ls"}) = <returncode>0</returncode>\n<output>\nglaze.py\n</output>',
      'assistant: Found it.',
    ],
  ],
  ['gemini-cli/in.jsonl', ['user: How hot is kiln 2?', 'assistant: It is at 1040 degrees.']],
  ['gemini-cli/old.json', ['user: How hot is kiln 2?', 'assistant: It is at 1040 degrees.']],
])('reads %s', async (source, lines) => {
  expect(await read(source)).toMatchObject({ lines, warnings: [] })
})

it("takes Codex's tag with an attribute for the harness's", async () => {
  const { lines } = await read('codex-goal-context')
  expect(lines.filter((line) => line.startsWith('user'))).toEqual(['user: Port the glaze calculator.'])
})

it("reads mini-swe-agent's trajectory, in which a person may interrupt", async () => {
  const messages = [
    ask,
    { role: 'assistant', content: 'Look.\n```mswea_bash_command\nls\n```' },
    { role: 'user', content: 'a.py', extra: { returncode: 0 } },
    { role: 'user', content: 'Format error: no action.', extra: { interrupt_type: 'FormatError' } },
    { role: 'user', content: 'Stop.', extra: { interrupt_type: 'UserInterruption' } },
    { role: 'exit', content: '' },
  ]
  expect(await read([{ trajectory_format: 'mini-swe-agent-1.1', messages }])).toMatchObject({
    lines: [
      'user: Heat?',
      'assistant: Look. shell({"command":"ls"}) = a.py',
      'system: Format error: no action.',
      'user: Stop.',
    ],
    warnings: [],
  })
})

describe('Gemini CLI', () => {
  const header = { sessionId: 's', projectHash: 'h' }
  const user = (id, text) => ({ id, type: 'user', content: [{ text }] })
  const gemini = (id, content, more = {}) => ({ id, type: 'gemini', content, ...more })
  const response = (output) => [{ functionResponse: { id: 'c', name: 'kiln', response: { output } } }]
  const calling = gemini('b', 'Looking.', {
    toolCalls: [{ id: 'c', name: 'kiln', args: input, result: response('1040') }],
  })
  const start = [user('a', 'Heat?'), calling, { id: 'r', type: 'user', content: response('1040') }]
  const lines = ['user: Heat?', 'assistant: Looking. kiln({"n":2}) = 1040']

  it('reads a message that is written again once, and leaves out notices and rewound turns', async () => {
    const rest = [
      { id: 'i', type: 'info', content: 'Saved.' },
      { $set: { summary: 'A title' } },
      user('x', 'No'),
      gemini('y', 'No'),
    ]
    const log = [header, start[0], gemini('b', 'Looking.'), ...start.slice(1), ...rest, { $rewindTo: 'x' }]
    expect(await read(log)).toMatchObject({ lines, warnings: [] })
    expect(await read([{ ...header, messages: start }])).toMatchObject({ lines, warnings: [] })
  })

  it('refuses two sessions in one file, which would be scored as one history', async () => {
    await expect(read([header, ...start, { ...header, sessionId: 't' }, user('z', 'Hello')])).rejects.toThrow(
      InputError,
    )
  })

  it('keeps the history as it was said when masking writes it again', async () => {
    const copies = [
      user('a2', 'Heat?'),
      gemini('b2', [{ text: 'Looking.' }, { functionCall: { id: 'c', name: 'kiln', args: input } }]),
      { id: 'r2', type: 'user', content: response('[masked]') },
    ]
    expect((await read([header, ...start, ...copies, { $set: { messages: copies } }])).lines).toEqual(lines)
  })

  it('reads a compression with what it kept', async () => {
    const summary = '<state_snapshot>A kiln.</state_snapshot>'
    const messages = [
      user('s', summary),
      gemini('t', [{ text: 'Got it.' }]),
      user('u', 'More'),
      gemini('v', [{ text: 'Sure.' }]),
    ]
    const log = [header, ...start, user('d', 'More'), gemini('e', 'Sure.'), { $set: { messages } }, user('f', 'On')]
    const found = await read([...log, { $set: { messages: [...messages, user('f', 'On')] } }])
    expect(found.lines).toEqual([...lines, 'user: More', 'assistant: Sure.', 'user: On'])
    expect(found.session.compactions).toEqual([{ after: 'm4', summary, keptFrom: 'm3', putBack: 'Got it.' }])
  })
})

it.each([{ text: null }, { type: 'input_text', text: null }])(
  'makes no words of the part %j, and warns',
  async (part) => {
    const { lines, warnings } = await read([
      { role: 'user', content: [part] },
      { role: 'assistant', content: 'Hello' },
    ])
    expect([lines, warnings.length]).toEqual([['assistant: Hello'], 1])
  },
)
