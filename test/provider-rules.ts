// What the providers refuse, written from their docs and their SDKs' types. It shares no code with the product's check.

export const partsIn = ({ content }) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? [])

/** The rules that a request breaks. `history` is what it was made from. */
export function brokenRules(format, request, history) {
  const rules = { anthropic, openai, 'ai-sdk': aiSdk }[format]
  // Mistral's rule, which a history may already break.
  const afterResults = (messages) =>
    messages.filter(({ role }, at) => role === 'user' && /tool|function/.test(messages[at - 1]?.role))
  const own = afterResults(history)
  const added = afterResults(request).filter((message) => !own.includes(message))
  return [...rules(request, history), ...added.map(() => 'a user message follows a result')]
}

/** "Handle tool calls", "Server tools", "Mid-conversation system messages", "Compaction" and "Prompt caching". */
function* anthropic(request, history) {
  const messages = request.slice(request.findIndex(({ role }) => role !== 'system'))
  const all = messages.flatMap(partsIn)
  const isSummary = ({ type, content }) => type === 'compaction' && content
  if (messages[0].role !== 'user' && !isSummary(all[0])) yield 'the assistant opens'
  if (all.filter((block) => block.cache_control).length + 1 > 4) yield 'no breakpoint is left for the top level'
  const summary = history.flatMap(partsIn).findLast(isSummary)
  if (summary && all.findLast(isSummary)?.content !== summary.content) yield 'the last compaction is missing'
  if (all.slice(0, Math.max(0, all.findLastIndex(isSummary))).some(({ text }) => text?.startsWith('<quoted-history>')))
    yield 'a compaction hides the digest'

  const [server, running] = [new Set(), new Set()]
  let due = []
  for (const [at, message] of messages.entries()) {
    const { role } = message
    const blocks = partsIn(message)
    if (blocks.length === 0 && !message.output_config) yield 'a message is empty'
    if (role === 'system' && blocks.length > 0) {
      const before = messages.slice(0, at).findLast((one) => one.role !== 'system')
      if (before.role !== 'user' && !partsIn(before).at(-1).type.endsWith('_tool_result'))
        yield 'system follows a reply'
      if (messages.slice(at).find((one) => one.role !== 'system')?.role === 'user') yield 'the user follows system'
    }
    const results = blocks.filter(({ type }) => type === 'tool_result')
    if (results.some((block, place) => blocks[place] !== block)) yield 'results do not come first'
    if (role !== 'assistant' && server.size > 0 && results.length < blocks.length)
      yield 'words follow an open server call'
    for (const id of due) if (!results.some((block) => block.tool_use_id === id)) yield `${id} has no result`
    for (const { tool_use_id: id, status } of results) {
      if (!due.includes(id) && !running.has(id)) yield `${id} has no call`
      running[status === 'running' ? 'add' : 'delete'](id)
    }
    due = blocks.filter(({ type }) => type === 'tool_use').map(({ id }) => id)
    for (const { type, id, tool_use_id, caller, text, cache_control } of blocks) {
      if (type.endsWith('_tool_use')) server.add(id)
      if (type.endsWith('_tool_result') && !server.delete(tool_use_id)) yield `${tool_use_id} has no server call`
      if (caller?.tool_id && !server.has(caller.tool_id)) yield `${id} has lost the code that called it`
      if (type === 'text' && !text.trim()) yield 'a text is blank'
      if (cache_control && (role === 'system' || /thinking|fallback|listing/.test(type))) yield `a mark is on ${type}`
    }
  }
  if (due.length > 0) yield 'the last call has no result'
  const given = history.flatMap(partsIn)
  const ended = given.filter(({ status }) => status !== 'running').map((block) => block.tool_use_id)
  const open = given.filter(({ type, id }) => type.endsWith('tool_use') && !ended.includes(id)).map(({ id }) => id)
  if (`${open.sort()}` !== `${[...server, ...running].sort()}`) yield 'the open calls are not those of the history'
}

/** The reference of chat completions. */
function* openai(request) {
  let due = []
  for (const [at, message] of request.entries()) {
    const { role, content, tool_calls, function_call, refusal, audio } = message
    if (role === 'tool') {
      if (!due.includes(message.tool_call_id)) yield `${message.tool_call_id} has no call`
      due = due.filter((id) => id !== message.tool_call_id)
      continue
    }
    if (due.length > 0) yield `${due} has no result`
    due = tool_calls?.map(({ id }) => id) ?? []
    if (role === 'function' && request[at - 1]?.function_call?.name !== message.name) yield 'a function has no call'
    if (function_call && request[at + 1]?.role !== 'function') yield 'a function has no result'
    if (role !== 'function' && !(content?.length || tool_calls || function_call || refusal || audio))
      yield 'it is empty'
  }
  if (due.length > 0) yield `${due} has no result`
}

/** "Tool calling" and its part on approvals. The SDK's own schema checks the shapes. */
function* aiSdk(request, history) {
  const [open, requests] = [new Set(), new Map()]
  for (const message of request) {
    if (/user|system/.test(message.role) && open.size > 0) yield `${[...open]} has no result`
    if (partsIn(message).length === 0) yield 'a message is empty'
    for (const { type, toolCallId: id, approvalId } of partsIn(message)) {
      if (type === 'tool-call') open.add(id)
      if (type === 'tool-result' && !open.delete(id)) yield `${id} has no call`
      if (type === 'tool-approval-request' && !open.has(requests.set(approvalId, id).get(approvalId))) yield 'no call'
      if (type === 'tool-approval-response' && !requests.has(approvalId)) yield `${approvalId} has no request`
    }
  }
  const given = history.flatMap(partsIn)
  const ended = given.filter(({ type }) => type === 'tool-result').map((part) => part.toolCallId)
  const expected = given.filter(({ type, toolCallId }) => type === 'tool-call' && !ended.includes(toolCallId))
  if (`${expected.map((part) => part.toolCallId)}` !== `${[...open]}`)
    yield 'the open calls are not those of the history'
  const approves = (message) => partsIn(message).some(({ type }) => type === 'tool-approval-response')
  if (approves(history.at(-1)) && !approves(request.at(-1))) yield 'the approvals are not last'
}

/**
 * Anthropic's "Preserved thinking": each signature in some messages, with all that stands before it since the last
 * compaction. A block is valid only after what it was written after. Cache marks do not count.
 */
export function signedPrefixes(messages) {
  const prefixes = new Map()
  let prefix = ''
  for (const message of messages) {
    const { role, content, reasoning_details = [], thinking_blocks = [], ...rest } = message
    for (const { cache_control, ...block } of [...reasoning_details, ...thinking_blocks, ...partsIn(message), rest]) {
      const { anthropic, bedrock } = block.providerOptions ?? {}
      const redacted = block.type === 'redacted_thinking' ? block.data : bedrock?.redactedData
      const signature = block.signature ?? anthropic?.signature ?? redacted
      if (signature) prefixes.set(signature, prefix)
      if (block.type === 'compaction' && block.content) prefix = ''
      if (Object.keys(block).length > 0) prefix += role + JSON.stringify(block)
    }
  }
  return prefixes
}
