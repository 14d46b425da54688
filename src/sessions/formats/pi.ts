import type { Format } from './format.js'
import { ancestry } from './parts/ancestry.js'
import { callsOf, resultTextOf, textOf } from './parts/content.js'
import { Conversation } from './parts/conversation.js'
import { type Fields, fieldsOf, stringOf, timeOf } from './parts/fields.js'
import { warnOfUnknown } from './parts/warn-of-unknown.js'

const KNOWN_TYPES = new Set<unknown>([
  ...['message', 'compaction', 'branch_summary', 'custom_message'],
  ...['session', 'session_info', 'model_change', 'thinking_level_change', 'label', 'custom'],
])

export const pi: Format = {
  name: 'pi',
  unit: 'file',
  recognises(value) {
    const entry = fieldsOf(value)
    return entry.type === 'message' ? 'role' in fieldsOf(entry.message) : entry.type === 'session' && 'cwd' in entry
  },
  read(records, context) {
    const entries = records.map(fieldsOf)
    const unknown = entries.map(({ type }) => type).filter((type) => !KNOWN_TYPES.has(type))
    warnOfUnknown(unknown, context)

    const conversation = new Conversation()
    const live = liveIds(entries)
    // Version 1 cites an entry by its position in the file, later versions by its id.
    const places = new Map<unknown, number>()
    for (const [index, entry] of entries.entries()) {
      const id = treeIdOf(entry)
      if (id !== undefined && !live.has(id)) continue
      places.set(index, conversation.length).set(id ?? index, conversation.length)
      if (entry.type === 'compaction') {
        conversation.compact(stringOf(entry.summary), places.get(entry.firstKeptEntryId ?? entry.firstKeptEntryIndex))
      } else if (entry.type === 'message') {
        const message = fieldsOf(entry.message)
        addMessage(conversation, message, timeOf(entry.timestamp ?? message.timestamp))
      } else if (entry.type === 'branch_summary' || entry.type === 'custom_message') {
        addMessage(conversation, entry, timeOf(entry.timestamp))
      }
    }
    return conversation.toDraft()
  },
}

function treeIdOf(entry: Fields): string | undefined {
  return 'parentId' in entry ? stringOf(entry.id) : undefined
}

/** The last entry is the live leaf. Where a parent is not in the file, the entry before stands in for it. */
function liveIds(entries: readonly Fields[]): Set<string> {
  const parents = new Map<string, string | undefined>()
  let previous: string | undefined
  for (const entry of entries) {
    const id = treeIdOf(entry)
    if (id === undefined) continue
    const parent = stringOf(entry.parentId)
    parents.set(id, parent === undefined || parents.has(parent) ? parent : previous)
    previous = id
  }
  return ancestry(previous, (id) => parents.get(id))
}

function addMessage(conversation: Conversation, message: Fields, at: string | undefined): void {
  const { role, content } = message
  if (role === 'assistant') {
    conversation.reply({ text: textOf(content), calls: callsOf(content) }, { at })
  } else if (role === 'toolResult') {
    conversation.answer({ id: stringOf(message.toolCallId) }, resultTextOf(content), { at })
  } else if (role !== 'bashExecution') {
    conversation.say(role === 'user' ? 'user' : 'system', textOf(content ?? message.summary), { at })
  } else if (!message.excludeFromContext) {
    conversation.say('system', `$ ${textOf(message.command)}\n${textOf(message.output)}`, { at })
  }
}
