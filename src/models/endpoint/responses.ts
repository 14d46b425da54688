import { callOfItem, resultOfItem } from '../../messages/dialects.js'
import type { ProviderMessage } from '../../messages/message-format.js'
import { openai } from '../../messages/openai.js'
import { type Fields, fieldsOf, listOf } from '../../support/fields.js'
import { type Answer, limitOf, namedEvents, type Protocol } from './protocols.js'
import { toSummaryRequest } from './summary-request.js'

/** OpenAI's Responses API, which the AI SDK's provider calls by default. */
export const responses: Protocol = {
  wantsStructure: ({ tool_choice: choice, text }) =>
    choice === 'required' ||
    fieldsOf(choice).type === 'function' ||
    fieldsOf(fieldsOf(text).format).type === 'json_schema',

  read({ instructions, input, max_output_tokens }) {
    const items = typeof input === 'string' ? [{ role: 'user', content: input }] : listOf(input)
    const system = instructions ? [{ role: 'system', content: instructions }] : []
    return toSummaryRequest(openai, [...system, ...items.flatMap(asChatMessage)], limitOf(max_output_tokens))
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
      output_tokens: answer.outputTokens,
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
