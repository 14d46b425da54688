import { callOfItem, resultOfItem } from '../../messages/dialects.js'
import type { ProviderMessage } from '../../messages/message-format.js'
import { type Fields, fieldsOf, listOf } from '../../support/fields.js'
import { type SummaryRequest, toSummaryRequest } from '../summary-text.js'

interface Answer {
  model: string
  text: string
  inputTokens: number
  outputTokens: number
}

/** The serving side of one provider's API. */
export interface Protocol {
  /** The request asks for a tool call or for JSON of some shape, where only text can be given. */
  wantsStructure(body: Fields): boolean
  read(body: Fields): SummaryRequest
  whole(answer: Answer): object
  /** The same as server-sent events. */
  stream(answer: Answer, body: Fields): string[]
}

const limitOf = (value: unknown): number | undefined =>
  Number.isInteger(value) && Number(value) > 0 ? Number(value) : undefined

function namedEvents<Event extends { type: string }>(events: readonly Event[]): string[] {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
}

function completion(object: string, { model }: Answer, rest: object): object {
  return { id: 'chatcmpl-bothways', object, created: 0, model, ...rest }
}

function chatUsage({ inputTokens, outputTokens }: Answer): object {
  return { prompt_tokens: inputTokens, completion_tokens: outputTokens, total_tokens: inputTokens + outputTokens }
}

export const chatCompletions: Protocol = {
  wantsStructure: ({ tool_choice: choice, response_format: format }) =>
    choice === 'required' || 'function' in fieldsOf(choice) || fieldsOf(format).type === 'json_schema',

  read: (body) => toSummaryRequest(listOf(body.messages), limitOf(body.max_completion_tokens ?? body.max_tokens)),

  whole: (answer) =>
    completion('chat.completion', answer, {
      choices: [
        { index: 0, message: { role: 'assistant', content: answer.text, refusal: null }, finish_reason: 'stop' },
      ],
      usage: chatUsage(answer),
    }),

  stream(answer, body) {
    const chunks = [
      { choices: [{ index: 0, delta: { role: 'assistant', content: answer.text }, finish_reason: null }] },
      { choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] },
      ...(fieldsOf(body.stream_options).include_usage ? [{ choices: [], usage: chatUsage(answer) }] : []),
    ]
    const lines = chunks.map((chunk) => JSON.stringify(completion('chat.completion.chunk', answer, chunk)))
    return [...lines, '[DONE]'].map((line) => `data: ${line}\n\n`)
  },
}

export const anthropicMessages: Protocol = {
  wantsStructure: ({ tool_choice: choice, output_config: config, output_format: format }) =>
    ['any', 'tool'].includes(String(fieldsOf(choice).type)) || Boolean(fieldsOf(config).format ?? format),

  read: ({ system, messages, max_tokens }) =>
    toSummaryRequest(
      [...(system ? [{ role: 'system', content: system }] : []), ...listOf(messages)],
      limitOf(max_tokens),
    ),

  whole: ({ model, text, inputTokens, outputTokens }) => ({
    id: 'msg_bothways',
    type: 'message',
    role: 'assistant',
    model,
    content: [{ type: 'text', text }],
    stop_reason: 'end_turn',
    stop_sequence: null,
    usage: { input_tokens: inputTokens, output_tokens: outputTokens },
  }),

  stream(answer) {
    const message = { ...this.whole({ ...answer, outputTokens: 0 }), content: [], stop_reason: null }
    return namedEvents([
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: answer.text } },
      { type: 'content_block_stop', index: 0 },
      {
        type: 'message_delta',
        delta: { stop_reason: 'end_turn', stop_sequence: null },
        usage: { output_tokens: answer.outputTokens },
      },
      { type: 'message_stop' },
    ])
  },
}

/** OpenAI's Responses API, which the AI SDK's provider calls by default. */
export const responses: Protocol = {
  wantsStructure: ({ tool_choice: choice, text }) =>
    choice === 'required' ||
    fieldsOf(choice).type === 'function' ||
    fieldsOf(fieldsOf(text).format).type === 'json_schema',

  read({ instructions, input, max_output_tokens }) {
    const items = typeof input === 'string' ? [{ role: 'user', content: input }] : listOf(input)
    const system = instructions ? [{ role: 'system', content: instructions }] : []
    return toSummaryRequest([...system, ...items.flatMap(asChatMessage)], limitOf(max_output_tokens))
  },

  whole: (answer) => ({
    id: 'resp_bothways',
    object: 'response',
    created_at: 0,
    model: answer.model,
    status: 'completed',
    output: [itemOf(answer)],
    usage: {
      input_tokens: answer.inputTokens,
      input_tokens_details: { cached_tokens: 0, cache_write_tokens: 0 },
      output_tokens: answer.outputTokens,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: answer.inputTokens + answer.outputTokens,
    },
  }),

  stream(answer) {
    const [response, item, part] = [this.whole(answer), itemOf(answer), partOf(answer.text)]
    const place = { item_id: item.id, output_index: 0, content_index: 0 }
    const events = [
      { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
      { type: 'response.output_item.added', output_index: 0, item: { ...item, status: 'in_progress', content: [] } },
      { type: 'response.content_part.added', ...place, part: partOf('') },
      { type: 'response.output_text.delta', ...place, delta: answer.text },
      { type: 'response.output_text.done', ...place, text: answer.text },
      { type: 'response.content_part.done', ...place, part },
      { type: 'response.output_item.done', output_index: 0, item },
      { type: 'response.completed', response },
    ]
    return namedEvents(events.map((event, index) => ({ ...event, sequence_number: index })))
  },
}

function asChatMessage(item: Fields): ProviderMessage[] {
  const [call, result] = [callOfItem(item), resultOfItem(item)]
  if (call)
    return [{ role: 'assistant', tool_calls: [{ id: call.id, function: { name: call.name, arguments: call.args } }] }]
  if (result) return [{ role: 'tool', tool_call_id: result.id, content: result.text }]
  return item.role ? [item] : []
}

function partOf(text: string): Fields {
  return { type: 'output_text', text, annotations: [] }
}

function itemOf({ text }: Answer): Fields {
  return { id: 'msg_bothways', type: 'message', role: 'assistant', status: 'completed', content: [partOf(text)] }
}
