import type { FormatName, ProviderMessage } from '../messages/message-format.js'
import { type Fields, fieldsOf, listOf } from '../support/fields.js'

/** Anthropic rejects a request with more. */
export const MOST_BREAKPOINTS = 4

/** A request's top-level `cache_control` counts as one of them, and cannot be seen from here. */
const UNSEEN_BREAKPOINTS = 1
const TAKES_NO_MARK = /^((redacted_)?thinking|fallback|mcp_tool_listing)$/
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
  let spare = MOST_BREAKPOINTS - UNSEEN_BREAKPOINTS - marks.flat().length
  for (const end of indices) {
    // The system prompt is the caller's, and a later system message may have no block, or be for one turn only.
    const index = messages.findLastIndex(({ role }, at) => at <= end && role !== 'system')
    const message = messages[index]
    if (!message || spare <= 0 || marks[index]?.length || marked[index] !== message) continue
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
  return [
    ...listOf(holder.content ?? fieldsOf(holder.source).content).flatMap(marksIn),
    ...(own ? [fieldsOf(own)] : []),
  ]
}

function withMarkedBlock(message: ProviderMessage, mark: Fields): ProviderMessage {
  const { content } = message
  const blocks = typeof content === 'string' ? [{ type: 'text', text: content }] : listOf(content)
  const last = blocks.findLastIndex((block) => !TAKES_NO_MARK.test(String(block.type)) && block.text !== '')
  return last < 0 ? message : { ...message, content: blocks.with(last, { ...blocks[last], cache_control: mark }) }
}

function withMarkedOptions(message: ProviderMessage, cacheControl: Fields): ProviderMessage {
  const options = fieldsOf(message.providerOptions)
  return { ...message, providerOptions: { ...options, anthropic: { ...fieldsOf(options.anthropic), cacheControl } } }
}
