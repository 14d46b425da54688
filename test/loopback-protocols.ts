export type Protocol = 'anthropic' | 'openai'

/** A reply before it is put in either protocol's words. */
export interface Answer {
  model: string
  text: string
  stop: 'done' | 'cut' | 'refusal'
  reasoning?: string
  /** Tool calls, which only OpenAI's unstreamed reply carries. */
  calls?: { id: string; name: string; args: object }[]
  /** `input` includes `cached`. */
  usage?: { input: number; cached: number; output: number }
}

const ANTHROPIC_STOPS = { done: 'end_turn', cut: 'max_tokens', refusal: 'refusal' }
const OPENAI_STOPS = { done: 'stop', cut: 'length', refusal: 'content_filter' }

/** Status, Anthropic's type, OpenAI's code, and a message for each protocol. */
export const HTTP_FAULTS = {
  'bad-request': [400, 'invalid_request_error', null, 'The request is malformed.'],
  overflow: [
    400,
    'invalid_request_error',
    'context_length_exceeded',
    'prompt is too long: 250000 tokens > 200000 maximum',
    "This model's maximum context length is 8192 tokens.",
  ],
  'bad-key': [401, 'authentication_error', 'invalid_api_key', 'The key is not valid.'],
  'unknown-model': [404, 'not_found_error', 'model_not_found', 'No such model.'],
  'request-timeout': [408, 'timeout_error', null, 'The request took too long.'],
  conflict: [409, 'conflict_error', null, 'Try again.'],
  'rate-limit': [429, 'rate_limit_error', 'rate_limit_exceeded', 'Too many requests.'],
  'spend-limit': [429, 'rate_limit_error', 'insufficient_quota', 'No more may be spent this month.'],
  'server-error': [500, 'api_error', null, 'Something went wrong.'],
  overloaded: [529, 'overloaded_error', null, 'Overloaded.'],
} as const

export function errorBody(protocol: Protocol, fault: keyof typeof HTTP_FAULTS, message?: string) {
  const [, type, code, usual, openAiMessage] = HTTP_FAULTS[fault] as readonly (string | number | null)[]
  if (protocol === 'openai') return { error: { type, code, message: message ?? openAiMessage ?? usual } }
  const details = fault === 'spend-limit' ? { error_code: 'enforced_spend_limit_reached' } : undefined
  return { type: 'error', error: { type, message: message ?? usual, details } }
}

export function wholeBody(protocol: Protocol, answer: Answer) {
  const { model, text, stop, reasoning, usage } = answer
  if (protocol === 'openai') {
    const tool_calls = answer.calls?.map(({ id, name, args }) => ({
      id,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    }))
    const message = { role: 'assistant', content: text || null, reasoning_content: reasoning, tool_calls }
    const choices = [{ index: 0, message, finish_reason: tool_calls ? 'tool_calls' : OPENAI_STOPS[stop] }]
    return { id: 'chatcmpl-1', object: 'chat.completion', model, choices, usage: openAiUsage(answer) }
  }
  return {
    id: 'msg_1',
    type: 'message',
    role: 'assistant',
    model,
    content: [
      ...(reasoning ? [{ type: 'thinking', thinking: reasoning, signature: '' }] : []),
      ...(text ? [{ type: 'text', text }] : []),
    ],
    stop_reason: ANTHROPIC_STOPS[stop],
    usage: usage && {
      input_tokens: usage.input - usage.cached,
      cache_read_input_tokens: usage.cached || null,
      cache_creation_input_tokens: null,
      output_tokens: usage.output,
    },
  }
}

export function event(protocol: Protocol, data: Record<string, unknown>): string {
  return `${protocol === 'anthropic' ? `event: ${data.type}\n` : ''}data: ${JSON.stringify(data)}\n\n`
}

/** A stream in two parts, the first of which ends midway through the text. */
export function streamParts(protocol: Protocol, answer: Answer): [string, string] {
  const { model, text, stop, reasoning, usage } = answer
  const halves = [text.slice(0, text.length >> 1), text.slice(text.length >> 1)]
  const send = (data: Record<string, unknown>) => event(protocol, data)
  if (protocol === 'openai') {
    const base = { id: 'chatcmpl-1', object: 'chat.completion.chunk', model }
    const chunk = (delta: object, finish_reason: string | null = null) =>
      send({ ...base, choices: [{ index: 0, delta, finish_reason }] })
    const counts = usage ? send({ ...base, choices: [], usage: openAiUsage(answer) }) : ''
    return [
      chunk({ role: 'assistant', content: null, reasoning_content: reasoning }) + chunk({ content: halves[0] }),
      `${chunk({ content: halves[1] })}${chunk({}, OPENAI_STOPS[stop])}${counts}data: [DONE]\n\n`,
    ]
  }
  const index = reasoning ? 1 : 0
  const words = (half?: string) =>
    send({ type: 'content_block_delta', index, delta: { type: 'text_delta', text: half } })
  const opening = wholeBody(protocol, { ...answer, usage: usage && { ...usage, output: 1 } })
  const thinking = reasoning
    ? send({ type: 'content_block_start', index: 0, content_block: { type: 'thinking', thinking: '' } }) +
      send({ type: 'content_block_delta', index: 0, delta: { type: 'thinking_delta', thinking: reasoning } }) +
      send({ type: 'content_block_stop', index: 0 })
    : ''
  return [
    send({ type: 'message_start', message: { ...opening, content: [], stop_reason: null } }) +
      thinking +
      send({ type: 'content_block_start', index, content_block: { type: 'text', text: '' } }) +
      words(halves[0]),
    words(halves[1]) +
      send({ type: 'content_block_stop', index }) +
      send({
        type: 'message_delta',
        delta: { stop_reason: ANTHROPIC_STOPS[stop] },
        usage: usage && { output_tokens: usage.output },
      }) +
      send({ type: 'message_stop' }),
  ]
}

function openAiUsage({ usage }: Answer) {
  return (
    usage && {
      prompt_tokens: usage.input,
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
      prompt_tokens_details: { cached_tokens: usage.cached },
    }
  )
}
