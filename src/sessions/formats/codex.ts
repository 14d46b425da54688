import { blocksOf, textOf } from '../../messages/content.js'
import { callOfItem, resultOfItem } from '../../messages/dialects.js'
import { groupBy } from '../../support/collections.js'
import { type Fields, fieldsOf, isFields, listOf, stringOf, timeOf } from '../../support/fields.js'
import { argumentsOf } from '../../support/json.js'
import { type Beside, Conversation } from './conversation.js'
import { type Format, warnOfUnread } from './format.js'
import { NEXT_MESSAGE } from './user-text.js'

const INJECTED = [
  /^<([a-z]+(?:_[a-z]+)+|skill)(?:\s[^>]*)?>[\s\S]*<\/\1>$/,
  /^# AGENTS\.md instructions/,
  /^Warning: (apply_patch was requested|The maximum number of unified exec)/,
  /^(Another language model started to solve|You were originally given instructions from a user)/,
]
const IMAGE_WRAPPER = /^<\/?image\b[^>]*>$/
/** The editor extension and Codex Desktop put open files, attachments and the like before the request. */
const APP_CONTEXT =
  /^(# (Context from my IDE setup|Files \w+ by the user|Selected text|In app browser):|<in-app-browser-context)/m
const REQUEST_HEADING = /^## My request( for Codex)?:/m

/** Parts a `user` message into the harness's text and the person's. `typed` is all that events say a person typed. */
function splitUserMessage(content: unknown, typed: ReadonlySet<string>): { harness: string; person: string } {
  const harness: string[] = []
  const person: string[] = []
  for (const text of blocksOf(content).map(textOf)) {
    const bare = text.trim()
    const heading = REQUEST_HEADING.exec(bare)
    const context = bare.slice(0, heading ? heading.index + heading[0].length : 0)
    if (heading?.[1] || APP_CONTEXT.test(context)) {
      harness.push(context)
      person.push(bare.slice(context.length).trimStart())
    } else if (!typed.has(bare) && INJECTED.some((pattern) => pattern.test(bare))) {
      harness.push(text)
    } else if (!IMAGE_WRAPPER.test(bare)) {
      person.push(text)
    }
  }
  return { harness: harness.join('\n'), person: person.join('\n') }
}

/** Codex keeps 20,000 tokens of the person's messages, and takes a token to be four bytes. */
const KEPT_PROMPT_BYTES = 80_000

/**
 * `replacement_history` is the context afterwards. Each of its items is an earlier one again, or else was put back: new
 * instructions, or a long message that was cut short.
 */
function besideSummary(compacted: Fields, earlier: readonly Fields[], system: string): Beside {
  const summary = textOf(compacted.message).trim()
  const candidates = groupBy(earlier, keyOf)
  const keptSources = new Set<Fields>()
  const putBack: string[] = []
  for (const item of listOf(compacted.replacement_history)) {
    const text = textOf(item.content) || (resultOfItem(item)?.text ?? '')
    if (text !== '' && [summary, system.trim()].includes(text.trim())) continue
    // Of several with the same words, it is the newest that are kept.
    const original = candidates.get(keyOf(item))?.pop()
    if (original) keptSources.add(original)
    // The summary can stand behind a preamble.
    else putBack.push(summary ? text.replace(summary, '') : text)
  }
  return { keptSources, putBack }
}

/** Older versions did not write down what they kept, but kept it by this rule. */
function newestPrompts(prompts: readonly Fields[]): Beside {
  const keptSources = new Set<Fields>()
  let room = KEPT_PROMPT_BYTES
  for (const prompt of prompts.toReversed()) {
    room -= Buffer.byteLength(textOf(prompt.content))
    if (room < 0) break
    keptSources.add(prompt)
  }
  return { keptSources }
}

/** A kept message has lost its images, and its texts are joined. */
function keyOf(item: Fields): string {
  const tool = callOfItem(item) ?? resultOfItem(item)
  if (tool) return `${item.type} ${tool.id}`
  const texts = blocksOf(item.content).flatMap(({ text }) => (typeof text === 'string' ? text.trim() : []))
  return `${item.role} ${texts.filter((text) => !IMAGE_WRAPPER.test(text)).join('\n')}`
}

interface RolloutLine {
  kind: unknown
  item: Fields
  at?: string
}

/** The 2025 layout has no wrapper: a header, then the items themselves among `state` records. */
function lineOf(value: unknown): RolloutLine {
  const record = fieldsOf(value)
  const at = timeOf(record.timestamp)
  if ('payload' in record) return { kind: record.type, item: fieldsOf(record.payload), at }
  if (isBareHeader(record)) return { kind: 'session_meta', item: record }
  return { kind: 'record_type' in record ? 'turn_context' : 'response_item', item: record, at }
}

function isBareHeader(record: Fields): boolean {
  const isOther = 'type' in record || 'messages' in record || 'role' in record
  return !isOther && 'id' in record && 'timestamp' in record && ('instructions' in record || 'git' in record)
}

/** A fork has its own header first, then its parent's. So has a file to which its earlier history was added. */
function headerOf(lines: readonly RolloutLine[]): Fields {
  return lines.find(({ kind }) => kind === 'session_meta')?.item ?? {}
}

const KINDS = new Set<unknown>([
  ...['session_meta', 'turn_context', 'response_item', 'event_msg', 'compacted'],
  ...['world_state', 'token_usage_record'],
])
/** Encrypted, or no part of the conversation. */
const UNREADABLE_ITEMS = new Set<unknown>([
  ...['reasoning', 'compaction', 'compaction_summary', 'context_compaction', 'compaction_trigger'],
  ...['ghost_snapshot', 'additional_tools', 'configuration_update'],
])

export const codex: Format = {
  name: 'Codex CLI',
  unit: 'file',
  isAgentLog: true,
  recognises(value) {
    const record = fieldsOf(value)
    return (
      (KINDS.has(record.type) && isFields(record.payload)) || isBareHeader(record) || record.record_type === 'state'
    )
  },
  isSubagentLog: (records) => 'subagent' in fieldsOf(headerOf(records.map(lineOf)).source),
  continues(records) {
    const base = fieldsOf(headerOf(records.map(lineOf)).history_base)
    const id = stringOf(base.thread_id)
    // Unlike the offset, the ordinal still holds after a file was scrubbed or given other line ends.
    const includes = (record: unknown, bytesRead: number): boolean => {
      const [ordinal, end] = [fieldsOf(record).ordinal, base.end_ordinal_exclusive]
      if (typeof ordinal === 'number' && typeof end === 'number') return ordinal < end
      return bytesRead <= Number(base.end_byte_offset ?? Infinity)
    }
    return id === undefined ? undefined : { id, includes }
  },
  read(records, context) {
    const lines = records.map(lineOf)
    const unknown = lines.filter((line) => !isKnown(line))
    const items = lines.filter((line) => line.kind === 'response_item' && isKnown(line)).map(({ item }) => item)
    const messages = items.filter(({ type }) => !UNREADABLE_ITEMS.has(type))
    warnOfUnread(context, {
      records: unknown.map(({ kind, item }) => (kind === 'response_item' ? item.type : kind)),
      messages,
      parts: messages.filter((item) => !hasPayload(item)).map(({ type }) => `${type} with no content`),
    })
    const header = headerOf(lines)
    const system = stringOf(fieldsOf(header.base_instructions).text, header.base_instructions, header.instructions)
    const typed = new Set(lines.flatMap(typedIn))
    return readLines(liveLines(lines.filter(isKnown), typed), typed, system).toDraft({ system })
  },
}

function isKnown({ kind, item }: RolloutLine): boolean {
  if (kind !== 'response_item') return KINDS.has(kind)
  const isMessage = 'role' in item || item.type === 'agent_message'
  return isMessage || UNREADABLE_ITEMS.has(item.type) || Boolean(callOfItem(item) ?? resultOfItem(item))
}

function hasPayload(item: Fields): boolean {
  const call = callOfItem(item)
  // Tools that run on the provider's side may record no arguments.
  if (call) return call.args !== undefined || /^(web_search|image_generation)_call$/.test(String(item.type))
  return resultOfItem(item) ? 'output' in item || 'tools' in item : 'content' in item
}

/** What an event says that a person typed. */
function typedIn({ item }: RolloutLine): string[] {
  if (item.type === 'user_message') return [textOf(item.message).trim()]
  const completed = fieldsOf(item.item)
  return completed.type === 'UserMessage' ? blocksOf(completed.content).map((block) => textOf(block).trim()) : []
}

function isPrompt(item: Fields, typed: ReadonlySet<string>): boolean {
  return item.role === 'user' && splitUserMessage(item.content, typed).person !== ''
}

/** Events repeat the items for the screen, so only their effect on the history counts. */
function liveLines(lines: readonly RolloutLine[], typed: ReadonlySet<string>): RolloutLine[] {
  const live: RolloutLine[] = []
  const startsTurn = ({ item }: RolloutLine): boolean => isPrompt(item, typed)
  for (const line of lines) {
    const { kind, item } = line
    if (item.type === 'thread_rolled_back') {
      for (let turns = Number(item.num_turns ?? 1); turns > 0 && live.some(startsTurn); turns--) {
        live.length = live.findLastIndex(startsTurn)
      }
    } else if (kind === 'compacted') {
      // A summary that the model wrote is first recorded as its reply.
      const last = live.at(-1)?.item
      if (last?.role === 'assistant' && textOf(item.message).trim().endsWith(textOf(last.content).trim())) live.pop()
      live.push(line)
    } else if (kind === 'response_item' || item.type === 'task_complete') {
      live.push(line)
    }
  }
  return live
}

function readLines(lines: readonly RolloutLine[], typed: ReadonlySet<string>, system = ''): Conversation {
  const conversation = new Conversation()
  const earlier: Fields[] = []
  // The base instructions are sent once, though they stand in the header and again as a message.
  const isSystemPrompt = (text: string): boolean => text.trim() === system.trim()
  // The items of a reply share no id: anything else ends it.
  let key = 0
  const questions = new Set<string | undefined>()
  for (const { kind, item, at } of lines) {
    if (UNREADABLE_ITEMS.has(item.type)) continue
    if (['developer', 'system'].includes(String(item.role)) && isSystemPrompt(textOf(item.content))) continue
    conversation.source = item
    earlier.push(item)
    const call = callOfItem(item)
    if (call?.name === 'request_user_input') questions.add(call.id)
    else if (call) questions.delete(call.id)
    if (call || item.role === 'assistant') {
      conversation.reply({ key, text: textOf(item.content), calls: call && [call] }, { at })
      continue
    }
    key++
    const result = resultOfItem(item)
    if (kind === 'compacted') {
      const summary = textOf(item.message)
      const beside = Array.isArray(item.replacement_history)
        ? besideSummary(item, earlier, system)
        : newestPrompts(earlier.filter((other) => isPrompt(other, typed)))
      conversation.compact(summary, beside)
    } else if (result) {
      const { output, words } = questions.has(result.id)
        ? splitAnswers(result.text)
        : { output: result.text, words: '' }
      conversation.answer({ id: result.id }, output, { at })
      conversation.say('user', words, { at })
    } else if (item.role === 'user') {
      const { harness, person } = splitUserMessage(item.content, typed)
      conversation.say('system', harness, { at })
      conversation.prompt(person, { at })
    } else {
      conversation.say('system', textOf(item.content), { at })
    }
  }
  return conversation
}

/** Takes the options that a person chose, and the notes that they typed, out of the result of `request_user_input`. */
function splitAnswers(output: string): { output: string; words: string } {
  const given = Object.entries(fieldsOf(fieldsOf(argumentsOf(output)).answers))
  const lines = given.flatMap(([, answer]) => blocksOf(fieldsOf(answer).answers).map(textOf))
  const words = lines.map((line) => line.replace(/^user_note: /, '')).join('\n')
  const answers = Object.fromEntries(given.map(([question]) => [question, NEXT_MESSAGE]))
  return { output: words ? JSON.stringify({ answers }) : output, words }
}
