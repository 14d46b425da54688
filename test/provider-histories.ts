// Valid histories that use every kind of message and part in the types of Anthropic's, OpenAI's and Vercel's SDKs.
import { seededRandom } from '../src/support/random.js'
import { imageIn, PICTURE, textFrom } from './agent-histories.js'

/** A history, and the lengths at which an agent sends it. The message at each such length is the model's reply. */
export function providerHistory(format, seed, turns = 40) {
  const random = seededRandom(format, seed)
  let ids = 0
  const dice = {
    chance: (share) => random() < share,
    pick: (list) => list[Math.floor(random() * list.length)],
    text: (most) => textFrom(random, most),
    id: () => `id_${ids++}`,
    thinks: seed % 3 !== 2,
  }
  const messages = dice.chance(0.7) ? [{ role: 'system', content: dice.text(40) }] : []
  const turn = { anthropic, openai, 'ai-sdk': aiSdk }[format](dice, messages)
  const stops = Array.from({ length: turns }, () => {
    const stop = messages.length
    turn()
    return stop
  })
  return { messages, stops: [...stops, messages.length] }
}

const SERVER_TOOLS = [
  'web_search',
  'web_fetch',
  'advisor',
  'code_execution',
  'bash_code_execution',
  'text_editor_code_execution',
  'tool_search',
  'mcp',
]

function anthropic({ chance, pick, text, id, thinks }, messages) {
  const words = (most = 200) => ({ type: 'text', text: text(most) })
  const source = () =>
    pick([
      imageIn('anthropic'),
      { type: 'document', source: { type: 'text', media_type: 'text/plain', data: text(99) } },
      { type: 'document', source: { type: 'base64', media_type: 'application/pdf', data: PICTURE } },
      { type: 'search_result', source: 'https://example.com', title: 'Hit', content: [words(50)] },
    ])
  const asked = () => [
    words(),
    ...(chance(0.3) ? [chance(0.7) ? source() : { type: 'container_upload', file_id: 'f' }] : []),
  ]
  const thought = () =>
    chance(0.8) ? { type: 'thinking', thinking: text(60), signature: id() } : { type: 'redacted_thinking', data: id() }
  const serverCall = (name) =>
    name === 'mcp'
      ? { type: 'mcp_tool_use', id: id(), name, server_name: 'docs', input: {} }
      : { type: 'server_tool_use', id: id(), name, input: { query: text(9) } }
  const serverResult = (call) => ({
    type: `${call.name}_tool_result`,
    tool_use_id: call.id,
    content: call.name === 'mcp' ? [words(50)] : { type: `${call.name}_result`, encrypted_content: PICTURE },
  })
  const result = (call, status) => ({
    type: 'tool_result',
    tool_use_id: call.id,
    ...(status ? { status } : { is_error: chance(0.1) }),
    ...pick([
      {},
      { content: [words(), source(), { type: 'tool_reference', tool_name: 'read' }] },
      { content: text(3000) },
    ]),
    ...(chance(0.6) && { content: text(500) }),
  })
  const tool = { type: 'tool_reference', name: 'read' }
  const rule = () =>
    pick([
      { content: text(30) },
      { content: [words(30), { type: pick(['tool_addition', 'tool_removal']), tool }] },
      { content: text(30), clear_at: 'next_user_message' },
      { output_config: { effort: 'low' } },
    ])
  let [waiting, running] = [undefined, []]

  messages.push({ role: 'user', content: asked() })
  return () => {
    const reply = []
    if (!waiting && running.length === 0 && chance(0.1))
      reply.push({ type: 'compaction', content: pick([text(60), null]) })
    if (waiting && chance(0.6)) [waiting] = [undefined, reply.push(serverResult(waiting))]
    if (thinks && chance(0.8)) reply.push(thought())
    if (chance(0.05)) reply.push({ type: 'mcp_tool_listing', mcp_server_name: 'docs', tools: [] })
    if (chance(0.3)) {
      const call = serverCall(pick(SERVER_TOOLS))
      reply.push(call, serverResult(call), { ...words(), citations: [{ type: 'web_search_result_location' }] })
      if (thinks && chance(0.5)) reply.push(thought())
    }
    reply.push(words())
    if (!waiting && chance(0.15)) {
      waiting = serverCall(pick(SERVER_TOOLS))
      reply.push(waiting)
    }
    if (chance(0.05)) reply.push({ type: 'fallback', from: { model: 'a' }, to: { model: 'b' } })
    messages.push({ role: 'assistant', content: reply })
    // The provider paused, and the same messages go back.
    if (waiting && chance(0.2)) return

    const caller = waiting?.name === 'code_execution' && {
      caller: { type: 'code_execution_20260120', tool_id: waiting.id },
    }
    const count = waiting || chance(0.7) ? pick([1, 1, 1, 3]) : 0
    const calls = Array.from({ length: count }, () => ({
      type: 'tool_use',
      id: id(),
      name: 'read',
      input: {},
      ...caller,
    }))
    reply.push(...calls)
    const started = calls.filter(() => !caller && chance(0.1))
    const [ended, reported] = [running.filter(() => chance(0.15)), running.filter(() => chance(0.1))]
    running = running.filter((call) => !ended.includes(call))
    const results = [
      ...calls.map((call) => result(call, started.includes(call) ? 'running' : undefined)),
      ...ended.map((call) => result(call, pick(['completed', 'failed']))),
      ...reported.filter((call) => running.includes(call)).map((call) => result(call, 'running')),
    ]
    running.push(...started)
    const speaks = !waiting && (results.length === 0 || chance(0.15))
    messages.push({ role: 'user', content: [...results, ...(speaks ? asked() : [])] })
    if (!waiting && chance(0.1)) messages.push({ role: 'user', content: text(200) })
    if (!waiting && chance(0.15)) messages.push({ role: 'system', ...rule() })
  }
}

function openai({ chance, pick, text, id, thinks }, messages) {
  const content = (most) => (chance(0.7) ? text(most) : [{ type: 'text', text: text(most) }])
  const attached = [
    imageIn('openai'),
    { type: 'input_audio', input_audio: { data: PICTURE, format: 'wav' } },
    { type: 'file', file: { filename: 'a.pdf', file_data: PICTURE } },
  ]
  const ask = () =>
    messages.push({
      role: 'user',
      content: chance(0.3) ? [{ type: 'text', text: text(99) }, pick(attached)] : text(250),
    })
  // These are gateways' fields, and not in the SDK.
  const thought = () =>
    pick([
      { reasoning_content: text(60) },
      { thinking_blocks: [{ type: 'thinking', thinking: text(60), signature: id() }] },
      {
        reasoning_details: [{ type: 'reasoning.text', text: text(60), signature: id(), format: 'anthropic-claude-v1' }],
      },
      { reasoning_details: [{ type: 'reasoning.encrypted', data: PICTURE, format: 'google-gemini-v1' }] },
    ])
  const call = () =>
    chance(0.8)
      ? { id: id(), type: 'function', function: { name: 'read', arguments: pick(['{"path":"a.ts"}', '{"pa']) } }
      : { id: id(), type: 'custom', custom: { name: 'patch', input: text(30) } }
  const answer = () =>
    chance(0.7)
      ? { content: content(400) }
      : pick([
          { content: null, refusal: 'No.' },
          { content: [{ type: 'refusal', refusal: 'No.' }] },
          { audio: { id: 'a' } },
        ])

  ask()
  return () => {
    const kind = pick(['tool', 'tool', 'tool', 'tool', 'function', 'answer', 'answer'])
    const reply = { role: 'assistant', ...(thinks && thought()) }
    if (kind === 'answer') messages.push({ ...reply, ...answer() })
    else if (kind === 'function')
      messages.push(
        { ...reply, content: null, function_call: { name: 'read', arguments: '{}' } },
        { role: 'function', name: 'read', content: chance(0.9) ? text(900) : null },
      )
    else {
      const calls = Array.from({ length: pick([1, 1, 3]) }, call)
      messages.push(
        { ...reply, content: pick([null, text(50)]), tool_calls: calls },
        ...calls.map((one) => ({ role: 'tool', tool_call_id: one.id, content: content(pick([500, 500, 3000])) })),
      )
    }
    if (chance(0.15)) messages.push({ role: pick(['system', 'developer']), content: content(30) })
    if (kind === 'answer' || chance(0.1)) ask()
  }
}

function aiSdk({ chance, pick, text, id, thinks }, messages) {
  const words = (most = 200) => ({ type: 'text', text: text(most) })
  const file = { type: 'file', data: PICTURE, mediaType: 'application/pdf' }
  const ask = () =>
    messages.push({ role: 'user', content: chance(0.3) ? [words(), pick([imageIn('ai-sdk'), file])] : text(250) })
  const call = (more) => ({ type: 'tool-call', toolCallId: id(), toolName: 'read', input: { path: 'a.ts' }, ...more })
  const result = ({ toolCallId }, most) => ({
    type: 'tool-result',
    toolCallId,
    toolName: 'read',
    output: pick([
      { type: pick(['text', 'error-text']), value: text(most) },
      { type: pick(['json', 'error-json']), value: { lines: text(most) } },
      { type: 'execution-denied', reason: text(most) },
      { type: 'content', value: [words(most), { type: 'image-data', data: PICTURE, mediaType: 'image/png' }] },
    ]),
  })
  const thought = () => ({
    type: 'reasoning',
    text: text(60),
    providerOptions: pick([{ anthropic: { signature: id() } }, { bedrock: { redactedData: id() } }, { openai: {} }]),
  })
  const extras = [
    file,
    { type: 'custom', kind: 'a.b' },
    { type: 'reasoning-file', data: PICTURE, mediaType: 'image/png' },
  ]
  let [waiting, approved] = [undefined, []]

  ask()
  return () => {
    // The SDK runs what was approved, and then asks the model.
    if (approved.length > 0) {
      messages.push({ role: 'tool', content: approved.splice(0).map((one) => result(one, 500)) })
      return
    }
    const reply = []
    if (waiting && chance(0.6)) [waiting] = [undefined, reply.push(result(waiting, 99))]
    if (thinks && chance(0.8)) reply.push(thought())
    if (chance(0.15)) reply.push(pick(extras))
    if (chance(0.2)) {
      const own = call({ providerExecuted: true })
      reply.push(own, result(own, 99))
    }
    reply.push(words())
    if (!waiting && chance(0.15)) {
      waiting = call({ providerExecuted: true })
      reply.push(waiting)
    }
    const calls = Array.from({ length: waiting || chance(0.7) ? pick([1, 1, 3]) : 0 }, () => call())
    approved = calls.filter(() => chance(0.15))
    const approvalOf = ({ toolCallId }) => ({ approvalId: `ok_${toolCallId}` })
    const requests = approved.map((one) => ({
      type: 'tool-approval-request',
      toolCallId: one.toolCallId,
      ...approvalOf(one),
    }))
    messages.push({ role: 'assistant', content: [...reply, ...calls, ...requests] })
    const results = calls.filter((one) => !approved.includes(one)).map((one) => result(one, pick([500, 500, 3000])))
    const responses = approved.map((one) => ({ type: 'tool-approval-response', approved: true, ...approvalOf(one) }))
    for (const content of [results, responses]) if (content.length > 0) messages.push({ role: 'tool', content })
    if (waiting || approved.length > 0) return
    if (calls.length === 0 || chance(0.1)) ask()
    if (chance(0.15)) messages.push({ role: 'system', content: text(30) })
  }
}
