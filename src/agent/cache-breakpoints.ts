import type { FormatName, ProviderMessage } from '../messages/message-format.js'
import { type Fields, fieldsOf, listOf } from '../support/fields.js'
import { isThinking } from './reading.js'

/** Anthropic rejects a request with more. */
export const MOST_BREAKPOINTS = 4

const FIVE_MINUTES = { type: 'ephemeral' }

/** Marks the messages at these indices, the first named first, for as long as the caller's own marks leave room. */
export function withBreakpoints(
  format: FormatName,
  messages: readonly ProviderMessage[],
  indices: readonly number[],
): ProviderMessage[] {
  const marked = messages.slice()
  if (indices.length === 0) return marked
  const marks = messages.map(marksIn)
  let spare = MOST_BREAKPOINTS - marks.flat().length
  for (const index of indices) {
    const message = messages[index]
    if (!message || spare <= 0 || marks[index]?.length) continue
    // A mark may not stand before one that lasts longer.
    const mark = { ...(marks.slice(index).flat()[0] ?? FIVE_MINUTES) }
    marked[index] = format === 'anthropic' ? withMarkedBlock(message, mark) : withMarkedOptions(message, mark)
    if (marked[index] !== message) spare--
  }
  return marked
}

function marksIn(holder: Fields): Fields[] {
  const options = fieldsOf(fieldsOf(holder.providerOptions).anthropic)
  const own = holder.cache_control ?? options.cacheControl ?? options.cache_control
  return [...listOf(holder.content).flatMap(marksIn), ...(own ? [fieldsOf(own)] : [])]
}

function withMarkedBlock(message: ProviderMessage, mark: Fields): ProviderMessage {
  const { content } = message
  const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : listOf(content)
  const last = blocks.findLastIndex((block) => !isThinking(block) && block.text !== '')
  return last < 0 ? message : { ...message, content: blocks.with(last, { ...blocks[last], cache_control: mark }) }
}

function withMarkedOptions(message: ProviderMessage, cacheControl: Fields): ProviderMessage {
  const options = fieldsOf(message.providerOptions)
  return { ...message, providerOptions: { ...options, anthropic: { ...fieldsOf(options.anthropic), cacheControl } } }
}
