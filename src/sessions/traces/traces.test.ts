import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { folderOf, readAll } from '../../../test/read-files.js'
import { placeCompactions, placeWithTrims } from '../../turns/place-compactions.js'
import { toTimeline } from '../../turns/timeline.js'
import { parseSession } from '../parse-session.js'

const system = (content) => ({ role: 'system', content })
const user = (content) => ({ role: 'user', content })
const reply = (content) => ({ role: 'assistant', content })
const calling = (id) => ({
  ...reply(''),
  tool_calls: [{ id, function: { name: 'find', arguments: `{"bin":"${id}"}` } }],
})
const result = (id) => ({ role: 'tool', tool_call_id: id, content: `${id} is full` })
const PROMPT = system('You mind a store of bins.')
const SUMMARY = 'Bin a was found to be full.'

const TALK = [
  user('Check a.'),
  calling('a'),
  result('a'),
  reply('Full.'),
  user('Check b.'),
  calling('b'),
  result('b'),
  reply('Also full.'),
  user('Thanks.'),
  reply('Welcome.'),
]
const LINES = [
  'user: Check a.',
  'find a = a is full',
  'assistant: Full.',
  'user: Check b.',
  'find b = b is full',
  'assistant: Also full.',
  'user: Thanks.',
  'assistant: Welcome.',
]
/** A call for each reply, with the whole history. */
const callsOf = (talk) =>
  talk.flatMap((output, at) => (output.role === 'assistant' ? { input: [PROMPT, ...talk.slice(0, at)], output } : []))
const CALLS = callsOf(TALK)
const timeOf = (index) => new Date(Date.UTC(2026, 0, 1, 9, 0, index)).toISOString()

const CLASSES = { system: 'SystemMessage', user: 'HumanMessage', assistant: 'AIMessage', tool: 'ToolMessage' }
const inLangChain = ({ role, ...kwargs }) => ({ lc: 1, id: ['langchain', CLASSES[role]], kwargs })
const inParts = ({ role, content, tool_calls, tool_call_id: id }) => ({
  role,
  parts: tool_calls?.map((call) => ({ type: 'tool_call', id: call.id, ...call.function })) ?? [
    id ? { type: 'tool_call_response', id, response: content } : { type: 'text', content },
  ],
})
const inItems = ({ role, content, tool_calls: [call] = [], tool_call_id }) => {
  if (call) return { type: 'function_call', call_id: call.id, ...call.function }
  return tool_call_id ? { type: 'function_call_output', call_id: tool_call_id, output: content } : { role, content }
}
const flat = (name, value) =>
  typeof value === 'object'
    ? Object.entries(value).flatMap(([key, one]) => flat(`${name}.${key}`, one))
    : [[name, value]]
const inOpenInference = (name, messages) =>
  Object.fromEntries(
    flat(
      name,
      messages.map((message) => ({ message })),
    ),
  )
const span = (index, attributes, more = {}) => ({
  resourceSpans: [
    {
      scopeSpans: [
        {
          spans: [
            {
              ...{
                traceId: `t${index}`,
                spanId: `s${index}`,
                startTimeUnixNano: `${Date.parse(timeOf(index))}000000`,
                ...more,
              },
              attributes: Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } })),
            },
          ],
        },
      ],
    },
  ],
})
const inGenAi = ({ input, output }) => ({
  'gen_ai.conversation.id': 'store',
  'gen_ai.input.messages': JSON.stringify(input.map(inParts)),
  'gen_ai.output.messages': JSON.stringify([inParts(output)]),
})
const generation = ({ input, output, ...more }, index) => ({
  ...{ id: `s${index}`, traceId: `t${index}`, sessionId: 'store', type: 'GENERATION', startTime: timeOf(index) },
  ...{ input: JSON.stringify(input), output, ...more },
})

/** Each gives the rows for one call, which is a trace of its own in the thread "store". */
const EXPORTS = {
  'LangSmith, posted and patched': ({ input, output }, index) => [
    {
      id: `s${index}`,
      trace_id: `t${index}`,
      dotted_order: '',
      outputs: { generations: [[{ message: inLangChain(output) }]] },
    },
    {
      ...{
        id: `s${index}`,
        trace_id: `t${index}`,
        run_type: 'llm',
        start_time: timeOf(index).replace('Z', ''),
        session_id: 'project',
      },
      ...{ inputs: { messages: [input.map(inLangChain)] }, extra: { metadata: { thread_id: 'store' } } },
    },
  ],
  "LangSmith's command, around a provider's client": ({ input, output }, index) => [
    { run_id: `r${index}`, trace_id: `t${index}`, run_type: 'chain', custom_metadata: { session_id: 'store' } },
    {
      ...{
        run_id: `s${index}`,
        trace_id: `t${index}`,
        parent_run_id: `r${index}`,
        run_type: 'llm',
        start_time: timeOf(index),
      },
      ...{ inputs: { messages: input }, outputs: { choices: [{ message: output }] } },
    },
  ],
  'Langfuse, nested and with tool definitions': ({ input, output }, index) => ({
    observations: [
      generation({ input: { prompt: 'Outer.' }, output: 'Outer.', id: `outer${index}` }, index),
      generation(
        {
          input: [...input, { role: 'tool', content: { function: {} } }],
          output,
          parentObservationId: `outer${index}`,
        },
        index,
      ),
    ],
  }),
  "Langfuse's API, with Responses items": ({ input: [first, ...rest], output }, index) => ({
    data: [
      generation(
        {
          input: { instructions: first.content, input: rest.map(inItems) },
          output: { object: 'response', output: [inItems(output)] },
        },
        index,
      ),
    ],
  }),
  GenAI: ({ input: [first, ...rest], output }, index) =>
    span(index, {
      'gen_ai.operation.name': 'chat',
      'gen_ai.conversation.id': 'store',
      'gen_ai.system_instructions': JSON.stringify(inParts(first).parts),
      'gen_ai.input.messages': JSON.stringify(rest.map(inParts)),
      'gen_ai.output.messages': JSON.stringify([inParts(output)]),
    }),
  "GenAI's older attributes": ({ input, output }, index) =>
    span(index, {
      'session.id': 'store',
      ...Object.fromEntries([...flat('gen_ai.prompt', input), ...flat('gen_ai.completion', [output])]),
    }),
  OpenInference: ({ input, output }, index) =>
    span(index, {
      'openinference.span.kind': 'LLM',
      'session.id': 'store',
      ...inOpenInference('llm.input_messages', input),
      ...inOpenInference('llm.output_messages', [output]),
    }),
  'OpenInference, with attributes dropped': ({ input, output }, index) =>
    span(
      index,
      {
        ...{
          'openinference.span.kind': 'LLM',
          'session.id': 'store',
          ...inOpenInference('llm.input_messages', input.slice(2)),
        },
        ...{
          'input.value': JSON.stringify({ messages: input }),
          'output.value': JSON.stringify({ choices: [{ message: output }] }),
        },
      },
      { droppedAttributesCount: 4 },
    ),
  "OpenInference, around Anthropic's client": ({ input: [first, ...rest], output }, index) =>
    span(index, {
      'openinference.span.kind': 'LLM',
      'session.id': 'store',
      'input.value': JSON.stringify({ model: 'm', system: first.content, messages: rest }),
      ...inOpenInference('llm.input_messages', [first]),
      ...inOpenInference('llm.output_messages', [
        { ...output, ...(output.tool_calls && { contents: [{ type: 'tool_use', id: output.tool_calls[0].id }] }) },
      ]),
    }),
  'OpenLLMetry, with calls and reasoning repeated as text': ({ input, output }, index) => {
    const asText = (call) =>
      [`{"id": "${call.id}"}`, '{"type": "reasoning"}'].map((content) => ({ type: 'text', content }))
    const repeated = (one) => ({
      ...inParts(one),
      parts: [...(one.tool_calls ?? []).flatMap(asText), ...inParts(one).parts],
    })
    return span(index, {
      'session.id': 'store',
      'gen_ai.input.messages': JSON.stringify(input.map(repeated)),
      'gen_ai.output.messages': JSON.stringify([inParts(output)]),
    })
  },
  "GenAI, beside a client's own span with no text": (call, index) => {
    const both = { 'gen_ai.operation.name': 'chat', 'gen_ai.response.id': `r${index}` }
    return [span(index, { ...both, ...inGenAi(call) }), span(index, both, { traceId: `own${index}` })]
  },
  'GenAI, as log records within one span': (call, index) => {
    const [{ attributes, startTimeUnixNano }] = span(index, inGenAi(call)).resourceSpans[0].scopeSpans[0].spans
    const logRecords = [{ traceId: 't', spanId: 's', timeUnixNano: startTimeUnixNano, attributes }]
    return { resourceLogs: [{ scopeLogs: [{ logRecords }] }] }
  },
  'GenAI, from Tempo': (call, index) => [{ trace: span(index, inGenAi(call)) }, { resourceSpans: [] }],
  "GenAI, from Python's console exporter": (call, index) => ({
    context: { trace_id: `t${index}`, span_id: `s${index}` },
    start_time: timeOf(index).replace('Z', '+00'),
    attributes: inGenAi(call),
  }),
  "Langfuse's session, with JSON written twice": (call, index) => {
    const output = JSON.stringify(call.output.content || JSON.stringify(call.output))
    const observations = [generation({ input: JSON.stringify(call.input), output, sessionId: null }, index)]
    return { traces: [{ id: `t${index}`, sessionId: 'store', timestamp: '', bookmarked: false, observations }] }
  },
  'Agents SDK': ({ input, output }, index) => [
    {
      object: 'trace.span',
      id: `s${index}`,
      trace_id: `t${index}`,
      started_at: timeOf(index),
      span_data: { type: 'generation', input, output: [output] },
    },
    { object: 'trace', id: `t${index}`, group_id: 'store' },
  ],
}

const linesOf = ({ messages }) =>
  messages.flatMap(
    ({ role, content, toolCalls }) =>
      toolCalls?.map((call) => `${call.name} ${call.args?.bin} = ${call.result}`) ?? `${role}: ${content}`,
  )

async function read(rows) {
  const { sessions, warnings } = await readAll(folderOf({ 'trace.jsonl': rows }))
  expect(sessions).toHaveLength(1)
  const [session] = sessions
  const cuts = placeWithTrims(
    session,
    toTimeline(session, () => 0),
  )
  const had = cuts.map(({ after }) =>
    [after.summary, after.putBack, ...after.items.map((item) => item.content || item.result)].filter(Boolean),
  )
  return { session, warnings, lines: linesOf(session), had }
}
const withoutThread = (calls) => calls.map((call) => ({ ...call, sessionId: null }))
const readCalls = (calls) => read(calls.map(generation))

describe.each(Object.entries(EXPORTS))('%s', (_name, rowsOf) => {
  it('joins a thread from files in any order, with each message once', async () => {
    const rows = CALLS.map((call, index) => [rowsOf(call, index)].flat())
    const folder = folderOf({ 'a.jsonl': rows.slice(2).reverse().flat(), 'b.jsonl': rows.slice(0, 3).flat() })
    const { sessions, warnings } = await readAll(folder)
    expect(warnings).toEqual([])
    expect(sessions).toEqual([{ version: 1, id: 'store', system: PROMPT.content, messages: expect.any(Array) }])
    expect(linesOf(sessions[0])).toEqual(LINES)
  })

  it('finds a compaction', async () => {
    const last = { input: [PROMPT, user(SUMMARY), ...TALK.slice(7, 9)], output: TALK[9] }
    const { lines, had } = await read([...CALLS.slice(0, 4), last].flatMap(rowsOf))
    expect([lines, had]).toEqual([LINES, [[SUMMARY, 'Also full.', 'Thanks.']]])
  })
})

it("takes a tool's name for the role of its result, and warns of any other role", async () => {
  const withRole = (role) => readCalls(callsOf(TALK.with(2, { role, content: 'a is full' })))
  expect(await withRole('find')).toMatchObject({ lines: LINES, warnings: [] })
  expect((await withRole('critic')).warnings).toEqual([expect.stringContaining('role critic')])
})

describe('what stays out of the conversation', () => {
  const title = { input: [system('Write a title.'), user('Check a.')], output: reply('Bins') }
  const helper = callsOf([user('Look.'), calling('x'), result('x'), calling('y'), result('y'), reply('Seen.')]).map(
    ({ input: [, ...rest], output }) => ({ input: [system('Search for one thing.'), ...rest], output }),
  )

  it.each([
    ['a title first', [title, ...CALLS]],
    ['a title last', [...CALLS, title]],
    ['a sub-agent', CALLS.toSpliced(1, 0, ...helper)],
    [
      'a judge of the whole',
      [...CALLS, { input: [system('Judge this.'), ...TALK, user('Score?')], output: reply('9') }],
    ],
    [
      'a question on the side',
      CALLS.toSpliced(2, 0, { input: [PROMPT, ...TALK.slice(0, 4), user('Guess.')], output: reply('b') }),
    ],
    [
      'a title under the same prompt',
      [...CALLS, { input: [PROMPT, ...TALK, user('Title this chat.')], output: reply('Bins') }],
    ],
    ['a first try', CALLS.toSpliced(1, 0, { ...CALLS[1], output: reply('Garbled.') })],
    ['a call that failed', CALLS.toSpliced(1, 0, { ...CALLS[1], output: null })],
  ])('%s', async (_name, calls) => {
    const { session, lines, had } = await readCalls(calls)
    expect([session.system, lines, had]).toEqual([PROMPT.content, LINES, []])
  })

  it('a title and suggestions, where each call is a trace with no thread', async () => {
    const suggesting = ({ input: [, ...rest], output }) => ({
      input: [system('Suggest follow-up questions.'), ...rest, output, user('Now.')],
      output: reply('And c?'),
    })
    const calls = [title, ...CALLS.flatMap((call) => (call.output.content ? [call, suggesting(call)] : call))]
    expect((await readCalls(withoutThread(calls))).lines).toEqual(LINES)
  })
})

describe('history that is replaced', () => {
  const asked = user('Summarize this.')
  const ending = (...input) => ({ input: [...input, TALK[8]], output: TALK[9] })
  const summarizers = {
    'in one text': { input: [user('Summarize: Check a. Check b.')], output: reply(SUMMARY) },
    'as it stands': { input: [PROMPT, ...TALK.slice(0, 8), asked], output: reply(SUMMARY) },
  }

  describe.each(Object.entries(summarizers))('by a summarizer that is sent it %s', (_name, summarizer) => {
    it.each([
      ['no tail', [PROMPT, user(SUMMARY)], [SUMMARY, 'Thanks.']],
      ['a tail', [PROMPT, user(SUMMARY), ...TALK.slice(5, 8)], [SUMMARY, 'b is full', 'Also full.', 'Thanks.']],
      ['the first prompt', [PROMPT, TALK[0], user(SUMMARY)], [SUMMARY, 'Check a.', 'Thanks.']],
      ['the summary as a reply', [PROMPT, reply(SUMMARY)], [SUMMARY, 'Thanks.']],
      ['the summary in the system prompt', [PROMPT, system(SUMMARY), TALK[7]], [SUMMARY, 'Also full.', 'Thanks.']],
      ['only the system prompt', [PROMPT, system(SUMMARY)], [SUMMARY, 'Thanks.']],
    ])('is a compaction that leaves %s', async (_name, input, context) => {
      const calls = [...CALLS.slice(0, 4), summarizer, ending(...input)]
      for (const { session, lines, had } of [await readCalls(calls), await readCalls(withoutThread(calls))])
        expect([lines, had, session.trims]).toEqual([LINES, [context], undefined])
    })
  })

  it.each([
    ['a sliding window', () => []],
    ['a window under a notice', (index) => [user(`[${index} earlier messages omitted]`)]],
  ])('is only trimmed by %s', async (_name, noticeOf) => {
    const slid = (call, index) => ({ ...call, input: [PROMPT, ...noticeOf(index), ...call.input.slice(-4)] })
    const { session, lines, had } = await readCalls(CALLS.map((call, index) => (index < 2 ? call : slid(call, index))))
    expect([lines, session.version, session.compactions, session.trims.length]).toEqual([LINES, 3, undefined, 3])
    expect(had.at(-1)).toEqual(['b is full', 'Also full.', 'Thanks.'])
    expect(
      placeCompactions(
        session,
        toTimeline(session, () => 0),
      ),
    ).toEqual([])
    expect(parseSession(JSON.parse(JSON.stringify(session)), 'copy')).toEqual(session)
  })

  it.each([
    ['a note ends each input', (all) => [...all.slice(-4), system('Be brief.')]],
    [
      'the oldest message is shortened',
      (all) => (all[4] ? [reply(all.at(-4).content.slice(2)), ...all.slice(-3)] : all),
    ],
  ])('is only trimmed by a window where %s', async (_name, change) => {
    const chat = ['a', 'b', 'c', 'd', 'e'].flatMap((bin) => [user(`Check ${bin}.`), reply(`Bin ${bin} is full.`)])
    const slid = ({ input: [, ...rest], output }) => ({ input: [PROMPT, ...change(rest)], output })
    const { session, lines } = await readCalls(callsOf(chat).map(slid))
    expect(lines.filter((line) => !line.startsWith('system'))).toEqual(linesOf({ messages: chat }))
    expect([session.compactions, session.trims.length]).toEqual([undefined, 3])
  })

  it('is that of the right conversation, where several run at once with no thread', async () => {
    const steps = ['north', 'south'].map((yard) => {
      const talk = [user(`Please check all the bins: ${yard}.`), reply(`All full, ${yard}.`), user(`Again, ${yard}.`)]
      const summary = `All the bins were found full: ${yard}.`
      return [
        ...callsOf([...talk, reply(`Still full, ${yard}.`)]),
        { input: [user(`Summarize: ${talk.map(({ content }) => content)}`)], output: reply(summary) },
        ending(PROMPT, user(summary)),
      ]
    })
    const rows = withoutThread(steps[0].flatMap((call, index) => [call, steps[1][index]])).map(generation)
    const { sessions } = await readAll(folderOf({ 'trace.jsonl': rows }))
    const yards = sessions.map(({ messages, compactions }) => `${messages[0].content} ${compactions[0].summary}`)
    expect(yards).toEqual([expect.stringMatching(/north.*north/), expect.stringMatching(/south.*south/)])
  })

  it('is a compaction where a summary takes the place of one message', async () => {
    const { lines, had } = await readCalls([
      ...CALLS.slice(0, 4),
      ending(PROMPT, user('Summary: a.'), ...TALK.slice(1, 8)),
    ])
    expect([lines, had.map(([summary]) => summary)]).toEqual([LINES, ['Summary: a.']])
  })

  it('is only trimmed where retrieved text in the system prompt speaks of a summary', async () => {
    const retrieved = (index) => system(`${PROMPT.content} ${`Page ${index}. `.repeat(30)}In summary, bins.`)
    const calls = CALLS.map((call, index) => ({ ...call, input: [retrieved(index), ...call.input.slice(1).slice(-4)] }))
    const { session } = await readCalls(calls)
    expect([session.compactions, session.trims.length]).toEqual([undefined, 3])
  })

  it('warns of a thread whose parts share nothing', async () => {
    const rows = [...CALLS.slice(0, 4), ending(PROMPT, user(SUMMARY))].map(generation)
    const { sessions, warnings } = await readAll(folderOf({ 'trace.jsonl': rows }))
    expect([sessions.length, warnings]).toEqual([2, [expect.stringContaining('2 sessions')]])
  })

  it.each([
    ['a result is cleared', TALK.with(2, { ...TALK[2], content: '[cleared]' })],
    ['a prompt is reworded', TALK.with(0, user('Check a, please.'))],
  ])('is no compaction where %s', async (_name, talk) => {
    const { lines, had } = await readCalls([...CALLS.slice(0, 3), ...callsOf(talk).slice(3)])
    expect([lines, had]).toEqual([LINES, []])
  })
})

describe('inputs that are not whole', () => {
  it.each([
    ['hidden', null],
    ['redacted', [PROMPT, user('__REDACTED__'), ...TALK.slice(3, 5)]],
    ['masked', '<fully masked due to failed mask function>'],
    ["in Python's spelling", "[Message(role='user', content='Check b.')]"],
    ['cut', '[{"role": "user", "content": "Che[TRUNCATED: too large]'],
  ])('makes no compaction of one that is %s, and warns', async (_name, input) => {
    const { lines, had, warnings } = await readCalls(CALLS.with(2, { ...CALLS[2], input }))
    expect([lines, had, warnings.length]).toEqual([LINES, [], 1])
  })

  it('adds what is new to a history that the server keeps', async () => {
    const deltas = CALLS.map(({ input, output }, index) => ({
      input: {
        instructions: PROMPT.content,
        input: [inItems(input.at(-1))],
        previous_response_id: index ? `r${index - 1}` : null,
      },
      output: { object: 'response', id: `r${index}`, output: [inItems(output)] },
      sessionId: null,
    }))
    expect(await readCalls(deltas)).toMatchObject({ lines: LINES, had: [], warnings: [] })
    expect((await readCalls(deltas.slice(2))).warnings).toEqual([expect.stringContaining('previous_response_id')])
  })

  it('finds the previous response in the request that OpenInference keeps', async () => {
    const rows = CALLS.map(({ input, output }, index) => {
      const previous_response_id = index ? `resp_${index - 1}` : null
      return span(index, {
        'input.value': JSON.stringify({ model: 'm', input: [inItems(input.at(-1))], previous_response_id }),
        'output.value': JSON.stringify({ id: `resp_${index}` }),
        ...inOpenInference('llm.input_messages', input.slice(-1)),
        ...inOpenInference('llm.output_messages', [output]),
      })
    })
    expect(await read(rows)).toMatchObject({ lines: LINES, warnings: [] })
  })

  it('joins traces with no thread where one goes on from another', async () => {
    expect((await readCalls(withoutThread(CALLS))).lines).toEqual(LINES)
  })

  it.each([
    [{ run_id: 'a', run_type: 'llm' }, '--full'],
    [{ observations: [{ id: 'a', traceId: 't', type: 'GENERATION' }] }, 'fields=core,basic,io'],
    [span(0, { 'gen_ai.operation.name': 'chat' }), 'CAPTURE_MESSAGE_CONTENT'],
    [{ object: 'trace.span', span_data: { type: 'response', response_id: 'r' } }, 'getItems()'],
    [{ info: { id: 'ses_1' }, messages: [{ type: 'user', text: '[redacted:text:1]' }] }, '--sanitize'],
  ])('says how to get the text of %j', async (row, cure) => {
    await expect(readAll(folderOf({ 'trace.jsonl': [row] }))).rejects.toThrow(cure)
  })
})

describe('plain transcripts', () => {
  const state = { status: 'completed', input: { bin: 'a' } }
  const first = (id, role, parts, more = {}) => ({ info: { id, role, ...more }, parts })
  const text = (text) => ({ type: 'text', text })

  it.each([
    ['a Responses request', [{ model: 'm', input: TALK.slice(0, 4).map(inItems) }], []],
    [
      "the Agents SDK's items",
      [
        TALK[0],
        { type: 'function_call', callId: 'a', name: 'find', arguments: '{"bin":"a"}' },
        { type: 'function_call_result', callId: 'a', output: text('a is full') },
        TALK[3],
      ],
      [],
    ],
    [
      'opencode 1',
      [
        {
          info: { id: 'ses_1' },
          messages: [
            first('1', 'user', [text('Check a.'), { ...text('Unsent.'), ignored: true }], { summary: { diffs: [] } }),
            first('2', 'assistant', [
              { type: 'step-start' },
              { type: 'tool', tool: 'find', callID: 'a', state: { ...state, output: 'a is full' } },
            ]),
            first('3', 'user', [{ type: 'compaction', tail_start_id: '2' }]),
            first('4', 'assistant', [text(SUMMARY)], { summary: true }),
            first('5', 'assistant', [text('Full.')]),
          ],
        },
      ],
      [[SUMMARY, 'a is full']],
    ],
    [
      'opencode 2',
      [
        {
          info: { id: 'ses_1' },
          messages: [
            { id: '1', type: 'user', text: 'Check a.' },
            {
              id: '2',
              type: 'assistant',
              content: [{ type: 'tool', name: 'find', id: 'a', state: { ...state, content: [text('a is full')] } }],
            },
            { type: 'compaction', summary: SUMMARY, metadata: { keepID: '2' } },
            { type: 'assistant', content: [text('Full.')] },
            { type: 'idle' },
          ],
        },
      ],
      [[SUMMARY, 'a is full']],
    ],
  ])('reads %s', async (_name, rows, had) => {
    expect(await read(rows)).toMatchObject({ lines: LINES.slice(0, 3), had, warnings: [] })
  })

  it('warns of a request whose history is on the server', async () => {
    expect((await read([{ model: 'm', input: 'Go on.', previous_response_id: 'r' }])).warnings).toHaveLength(1)
  })
})

describe.skipIf(!process.env.BOTHWAYS_DATA)('public traces', () => {
  const folder = join(process.env.BOTHWAYS_DATA ?? '', 'traces')
  /** Prompts, tool results, compactions and trims of the main conversation. */
  const COUNTS = {
    'agents-js-items.json': [3, 2, 0, 0],
    'agents-js-trace.json': [3, 2, 0, 0],
    'langfuse-langgraph.json': [2, 1, 0, 0],
    'langfuse-pydantic-ai.json': [2, 3, 0, 0],
    'langsmith-sql-albums.jsonl': [1, 3, 0, 0],
    'langsmith-summarization.jsonl': [4, 3, 1, 0],
    'opencode-1-compaction.json': [4, 3, 1, 0],
    'opencode-2-tools.json': [1, 3, 0, 0],
    'otlp-genai-trim.json': [5, 4, 0, 2],
    'otlp-openinference-smolagents.json': [2, 1, 0, 0],
    'responses-request-parallel.json': [2, 2, 0, 0],
  }

  it.each(Object.entries(COUNTS))('%s', async (name, counts) => {
    const { sessions } = await readAll(join(folder, name))
    const [{ messages, compactions = [], trims = [] }] = sessions
    const calls = messages.flatMap(({ toolCalls = [] }) => toolCalls)
    const prompts = messages.filter(({ role }) => role === 'user')
    expect([sessions, prompts, calls, compactions, trims].map(({ length }) => length)).toEqual([1, ...counts])
    expect(calls.every(({ result }) => result) && compactions.every(({ summary }) => summary)).toBe(true)
  })

  it('gives as many sessions for the folder', async () => {
    expect((await readAll(folder)).sessions).toHaveLength(
      readdirSync(folder).filter((name) => name.includes('.json')).length,
    )
  })
})
