import type { CallPart, ProviderMessage, ResultPart } from '../messages/message-format.js'
import { partsOf } from '../messages/parts.js'
import type { Role } from '../sessions/session.js'
import { isQuotation } from '../strategies/steady/quotation.js'
import { sum } from '../support/collections.js'
import { type Fields, fieldsOf, listOf, stringOf } from '../support/fields.js'
import type { CountTokens } from '../text/tokenizer.js'
import { renderCall, renderMessage, renderResult } from '../turns/turn.js'
import { compactionIn, hasSignedThinking } from './signed-blocks.js'

/** All that is taken from one message. It shares no object with the message, which its owner may change. */
export interface MessageReading {
  /** What it says itself. Absent where it only holds results. */
  said?: {
    role: Role
    speaker?: string
    content: string
    tokens: number
    unseen: number
    hasSignedThinking: boolean
    /** A system message that holds for one turn only. */
    expires: boolean
  }
  calls: (CallPart & { tokens: number; unseen: number })[]
  /** `unseen` stays when a result is shortened, and its attachments go. */
  results: (ResultPart & { tokens: number; unseen: number; attachments: number })[]
  approvals: readonly string[]
  /** Of all the above. Each `tokens` includes what is unseen in the text. */
  tokens: number
}

export interface CountingOptions {
  countTokens: CountTokens
  attachmentTokens: number
}

/** Our note of a gap. */
export const LEFT_OUT = '[left out]'

/** What a provider puts around a message, a call or a result. */
const FRAMING_TOKENS = 4
/** Thinking and a provider's own results are sent encrypted, and count as what they stand for. */
const ENCRYPTED_CHARACTERS_A_TOKEN = 5
const THINKING = /(thinking|reasoning)$/
const PROVIDERS_RESULT = /_tool_result$/
const ATTACHMENT = /image|audio|video|file|document|media/
const ADDRESS = /^(?!data:)[a-z][a-z\d+.-]{1,20}:/i

export function readMessage(message: ProviderMessage, options: CountingOptions): MessageReading {
  const { countTokens } = options
  const parts = partsOf(message)
  const blocks = listOf(message.content)
  const calls = parts.calls.map(({ args: given, ...call }) => {
    const json = JSON.stringify(given)
    const args: unknown = json === undefined ? undefined : JSON.parse(json)
    const shown = countTokens(renderCall({ name: call.name, args }))
    // Quotes and escapes make JSON longer than the text that we search.
    const unseen = FRAMING_TOKENS + countTokens(call.id) + Math.max(0, countTokens(`${call.name}${json}`) - shown)
    return { ...call, args, unseen, tokens: shown + unseen }
  })
  const results = parts.results.map((result) => {
    const { id, text } = result
    const block = blocks.find((one) => resultIdOf(one) === id) ?? {}
    const unseen = FRAMING_TOKENS + countTokens(id) + (PROVIDERS_RESULT.test(String(block.type)) ? encrypted(block) : 0)
    const attachments = attachmentsIn(listOf(block.content ?? fieldsOf(block.output).value), options)
    return { ...result, unseen, attachments, tokens: countTokens(renderResult(text)) + unseen + attachments }
  })
  const said = parts.role === 'tool' ? undefined : saidIn(message, parts.role, parts.text, options)
  const tokens = (said?.tokens ?? 0) + sum([...calls, ...results].map((part) => part.tokens))
  return { said, calls, results, approvals: parts.approvals ?? [], tokens }
}

/** The call that this part of a message's content answers, if it is a result. */
function resultIdOf({ type, tool_use_id, toolCallId }: Fields): string | undefined {
  return String(type).endsWith('result') ? stringOf(tool_use_id, toolCallId) : undefined
}

function saidIn(
  message: ProviderMessage,
  role: Role,
  content: string,
  options: CountingOptions,
): MessageReading['said'] {
  const { countTokens } = options
  const blocks = listOf(message.content)
  const thinking = blocks.filter(({ type }) => THINKING.test(String(type)))
  const compaction = compactionIn(message)
  const weigh = (block: Fields): number =>
    Math.max(countTokens(stringOf(block.thinking, block.text, block.summary, block.content) ?? ''), encrypted(block))
  const unseen = sum([
    FRAMING_TOKENS,
    attachmentsIn(blocks, options),
    message.audio ? options.attachmentTokens : 0,
    compaction?.type === 'compaction' ? weigh(compaction) : 0,
    ...thinking.map(weigh),
    // Gateways give the same reasoning in several fields, and pass on one.
    Math.max(
      countTokens(stringOf(message.reasoning_content, message.reasoning) ?? ''),
      sum(listOf(message.reasoning_details).map(weigh)),
      sum(listOf(message.thinking_blocks).map(weigh)),
    ),
  ])
  // A request that we returned may be handed back as the history, and what it quotes must not become the user's words.
  const isOurs = role === 'user' && (isQuotation(content) || content === LEFT_OUT)
  const who = isOurs ? { role: 'system' as const, speaker: 'quotation' } : { role }
  const tokens = countTokens(renderMessage({ ...who, content })) + unseen
  const expires = message.clear_at === 'next_user_message'
  return { ...who, content, tokens, unseen, hasSignedThinking: hasSignedThinking(message), expires }
}

function encrypted(block: Fields): number {
  return Math.ceil(JSON.stringify({ ...block, cache_control: undefined }).length / ENCRYPTED_CHARACTERS_A_TOKEN)
}

function attachmentsIn(blocks: readonly Fields[], { attachmentTokens, countTokens }: CountingOptions): number {
  const attached = blocks.filter(
    ({ type, source }) => ATTACHMENT.test(String(type)) && fieldsOf(source).type !== 'text',
  )
  // An icon cannot be worth more tokens than it has bytes.
  const weigh = (block: Fields, text: string): number =>
    text ? countTokens(text) : Math.min(attachmentTokens, inlineSize(block))
  return sum(attached.map((block) => weigh(block, fileText(block))))
}

/** The AI SDK sends a text file to the model as its text. Empty for any other, and where the data is elsewhere. */
function fileText({ mediaType, data }: Fields): string {
  const { text, data: tagged } = fieldsOf(data)
  const payload = tagged ?? data
  if (typeof text === 'string' || !/^text\b/.test(String(mediaType))) return stringOf(text) ?? ''
  if (payload instanceof Uint8Array || payload instanceof ArrayBuffer) return new TextDecoder().decode(payload)
  const isInline = typeof payload === 'string' && !ADDRESS.test(payload)
  return isInline ? Buffer.from(payload.slice(payload.indexOf(',') + 1), 'base64').toString() : ''
}

/** Infinite where the data is elsewhere. */
function inlineSize({ source, image_url, input_audio, file, image, data }: Fields): number {
  const inner = fieldsOf(source ?? image_url ?? input_audio ?? file ?? image ?? data)
  const payload = inner.data ?? inner.url ?? inner.file_data ?? image ?? data
  if (typeof payload === 'string') return ADDRESS.test(payload) ? Infinity : payload.length
  return ArrayBuffer.isView(payload) || payload instanceof ArrayBuffer ? payload.byteLength : Infinity
}
