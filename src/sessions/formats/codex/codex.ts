import type { Format } from '../format.js'
import { textOf } from '../parts/content.js'
import { Conversation } from '../parts/conversation.js'
import { type Fields, fieldsOf, isFields, stringOf, timeOf } from '../parts/fields.js'
import { callOfItem, resultOfItem } from '../parts/response-items.js'
import { warnOfUnknown } from '../parts/warn-of-unknown.js'
import { splitUserMessage } from './text.js'

interface Line {
  kind: unknown
  item: Fields
  at?: string
}

const KINDS = new Set<unknown>(['session_meta', 'turn_context', 'response_item', 'event_msg', 'compacted'])
const UNREADABLE_ITEMS = new Set<unknown>(['reasoning', 'ghost_snapshot', 'compaction', 'compaction_summary'])

export const codex: Format = {
  name: 'Codex CLI',
  unit: 'file',
  recognises(value) {
    const record = fieldsOf(value)
    return (
      (KINDS.has(record.type) && isFields(record.payload)) || isBareHeader(record) || record.record_type === 'state'
    )
  },
  isSubagentLog: (records) => 'subagent' in fieldsOf(headerOf(records.map(lineOf)).source),
  read(records, context) {
    const lines = records.map(lineOf)
    const unknown = lines.filter((line) => !isKnown(line))
    warnOfUnknown(
      unknown.map(({ kind, item }) => (kind === 'response_item' ? item.type : kind)),
      context,
    )
    const header = headerOf(lines)
    const system = stringOf(fieldsOf(header.base_instructions).text, header.base_instructions, header.instructions)
    const events = lines.filter(({ item }) => item.type === 'user_message')
    const typed = new Set(events.map(({ item }) => textOf(item.message).trim()))
    return readLines(liveLines(lines.filter(isKnown), typed), typed).toDraft({ system })
  },
}

/** The 2025 layout has no wrapper: a header, then the items themselves among `state` records. */
function lineOf(value: unknown): Line {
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

/** A fork has its own header first, then its parent's. */
function headerOf(lines: readonly Line[]): Fields {
  return lines.find(({ kind }) => kind === 'session_meta')?.item ?? {}
}

function isKnown({ kind, item }: Line): boolean {
  if (kind !== 'response_item') return KINDS.has(kind)
  return 'role' in item || UNREADABLE_ITEMS.has(item.type) || Boolean(callOfItem(item) ?? resultOfItem(item))
}

/** Events repeat the items for the screen, so only their effect on the history counts. */
function liveLines(lines: readonly Line[], typed: ReadonlySet<string>): Line[] {
  const live: Line[] = []
  const isPrompt = ({ item }: Line) => item.role === 'user' && splitUserMessage(item.content, typed).person !== ''
  for (const line of lines) {
    const { kind, item } = line
    if (item.type === 'thread_rolled_back') {
      for (let turns = Number(item.num_turns ?? 1); turns > 0 && live.some(isPrompt); turns--) {
        live.length = live.findLastIndex(isPrompt)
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

function readLines(lines: readonly Line[], typed: ReadonlySet<string>): Conversation {
  const conversation = new Conversation()
  // The items of a reply share no id: anything else ends it.
  let key = 0
  for (const { kind, item, at } of lines) {
    if (UNREADABLE_ITEMS.has(item.type)) continue
    const call = callOfItem(item)
    if (call || item.role === 'assistant') {
      conversation.reply({ key, text: textOf(item.content), calls: call && [call] }, { at })
      continue
    }
    key++
    const result = resultOfItem(item)
    if (kind === 'compacted') {
      conversation.compact(textOf(item.message))
    } else if (result) {
      conversation.answer({ id: result.id }, result.text, { at })
    } else if (item.role === 'user') {
      const { harness, person } = splitUserMessage(item.content, typed)
      conversation.say('system', harness, { at })
      conversation.say('user', person, { at })
    } else {
      conversation.say('system', textOf(item.content), { at })
    }
  }
  return conversation
}
