import Anthropic from '@anthropic-ai/sdk'
import OpenAI from 'openai'
import { expect, it, onTestFinished } from 'vitest'
import { LoopbackEndpoint } from './loopback-endpoint.js'

async function setUp(answer = async () => 'Port 7412 — ü\n\nDone.') {
  const endpoint = await LoopbackEndpoint.start()
  onTestFinished(() => endpoint.close())
  const [asked, refused] = [[], []]
  const answerer = {
    answer: (request) => asked.push(request) && answer(),
    turnedAway: (reason) => refused.push(reason),
    countTokens: (text) => text.length,
  }
  const lend = (work) => endpoint.lend(answerer, ({ baseUrl, apiKey }) => work({ baseURL: baseUrl, apiKey }))
  return { lend, asked, refused }
}

const hello = { model: 'm', max_tokens: 50, messages: [{ role: 'user', content: 'Hello' }] }
const conversation = {
  system: 'Sum up.',
  text: 'user: Which port?\nassistant: \ntool read(path: a.yml)\nresult: 7412\nuser: Now.\n',
  maxTokens: 50,
  messages: [
    { role: 'user', content: 'Which port?', toolCalls: [] },
    { role: 'assistant', content: '', toolCalls: [{ name: 'read', args: { path: 'a.yml' }, result: '7412' }] },
    { role: 'user', content: 'Now.', toolCalls: [] },
  ],
}

it("answers OpenAI's SDK, streamed or not", async () => {
  const { lend, asked } = await setUp()
  const call = { id: 'x', type: 'function', function: { name: 'read', arguments: '{"path":"a.yml"}' } }
  const messages = [
    { role: 'developer', content: 'Sum up.' },
    { role: 'user', content: [{ type: 'text', text: 'Which port?' }] },
    { role: 'assistant', content: null, tool_calls: [call] },
    { role: 'tool', tool_call_id: 'x', content: '7412' },
    { role: 'user', content: 'Now.' },
  ]
  const replies = await lend(async (address) => {
    const { completions } = new OpenAI(address).chat
    const streamed = completions.stream({ ...hello, messages, stream_options: { include_usage: true } })
    return [await streamed.finalChatCompletion(), await completions.create(hello)]
  })
  for (const { choices, usage } of replies)
    expect([choices[0].message.content, usage.completion_tokens]).toEqual(['Port 7412 — ü\n\nDone.', 20])
  expect(asked).toEqual([conversation, { system: '', text: 'Hello', maxTokens: 50 }])
})

it("answers OpenAI's Responses API, streamed or not", async () => {
  const { lend, asked } = await setUp()
  const input = [
    { role: 'user', content: [{ type: 'input_text', text: 'Which port?' }] },
    { type: 'function_call', call_id: 'z', name: 'read', arguments: '{"path":"a.yml"}' },
    { type: 'function_call_output', call_id: 'z', output: '7412' },
    { role: 'user', content: 'Now.' },
  ]
  const replies = await lend(async (address) => {
    const { responses } = new OpenAI(address)
    return [
      await responses.stream({ model: 'm', instructions: 'Sum up.', input, max_output_tokens: 50 }).finalResponse(),
      await responses.create({ model: 'm', input: 'Hello' }),
    ]
  })
  for (const { usage } of replies)
    expect(usage).toMatchObject({
      input_tokens_details: { cached_tokens: 0 },
      output_tokens_details: { reasoning_tokens: 0 },
    })
  for (const { output, usage } of replies)
    expect([output[0].content[0].text, usage.output_tokens]).toEqual(['Port 7412 — ü\n\nDone.', 20])
  expect(asked).toEqual([conversation, { system: '', text: 'Hello' }])
})

it("answers Anthropic's SDK, streamed or not, with or without /v1", async () => {
  const { lend, asked } = await setUp()
  const messages = [
    { role: 'user', content: 'Which port?' },
    { role: 'assistant', content: [{ type: 'tool_use', id: 'y', name: 'read', input: { path: 'a.yml' } }] },
    {
      role: 'user',
      content: [
        { type: 'tool_result', tool_use_id: 'y', content: '7412' },
        { type: 'text', text: 'Now.' },
      ],
    },
  ]
  const replies = await lend(async (address) => {
    const client = new Anthropic(address)
    expect(await client.messages.countTokens(hello)).toEqual({ input_tokens: 5 })
    return [
      await client.messages.stream({ ...hello, system: [{ type: 'text', text: 'Sum up.' }], messages }).finalMessage(),
      await new Anthropic({ ...address, baseURL: address.baseURL.slice(0, -3) }).beta.messages.create(hello),
    ]
  })
  for (const { content, usage, stop_reason } of replies)
    expect([content[0].text, usage.output_tokens, stop_reason]).toEqual(['Port 7412 — ü\n\nDone.', 20, 'end_turn'])
  expect(asked).toEqual([conversation, { system: '', text: 'Hello', maxTokens: 50 }])
})

it('listens on loopback, and takes only its own key and the base URL of a call under way', async () => {
  const { lend, asked, refused } = await setUp()
  const other = await (await setUp()).lend((address) => address)
  const earlier = await lend((address) => address)
  expect(earlier.baseURL).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\d+\/v1$/)
  await lend(async (address) => {
    const ask = (changes, body = hello) => new OpenAI({ ...address, ...changes }).chat.completions.create(body)
    await expect(ask({ apiKey: other.apiKey })).rejects.toThrow(/401 The key is wrong/)
    await expect(ask(earlier)).rejects.toThrow(/not that of a call under way/)
    await expect(ask({}, { model: 'm' })).rejects.toThrow(/list of messages/)
    await expect(ask({}, { ...hello, tool_choice: 'required' })).rejects.toThrow(/text alone/)
    await expect(new OpenAI(address).embeddings.create({ input: 'Hi' })).rejects.toThrow(/no POST \/embeddings/)
  })
  expect([asked.length, refused.length]).toEqual([0, 5])
})

it('passes a failure on in a way that a client does not retry', async () => {
  const { lend, asked } = await setUp(() => Promise.reject(new Error('The cap is reached.')))
  await expect(lend((address) => new Anthropic(address).messages.create(hello))).rejects.toThrow('The cap is reached.')
  expect(asked).toHaveLength(1)
})
