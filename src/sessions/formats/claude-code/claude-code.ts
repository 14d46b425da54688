import type { Format } from '../format.js'
import { callsOf, textOf } from '../parts/content.js'
import { Conversation } from '../parts/conversation.js'
import { type Fields, fieldsOf, isFields, listOf, stringOf, timeOf } from '../parts/fields.js'
import { warnOfUnknown } from '../parts/warn-of-unknown.js'
import { withoutAbandoned, withoutRepeats } from './branches.js'
import { queuedOnly } from './queue.js'
import { partsOf } from './text.js'

const KNOWN_TYPES = new Set<unknown>([
  ...['user', 'assistant', 'system', 'attachment', 'queue-operation'],
  ...['progress', 'summary', 'file-history-snapshot', 'last-prompt', 'ai-title', 'custom-title', 'agent-name', 'tag'],
  ...['permission-mode', 'mode', 'pr-link', 'bridge-session', 'result'],
])

export const claudeCode: Format = {
  name: 'Claude Code',
  unit: 'file',
  recognises: (record) => isFields(record) && isMessage(record),
  isSubagentLog: (records) => isSubagentLog(listOf(records)),
  read(values, context) {
    const all = listOf(values)
    const unknown = values.map((value) => fieldsOf(value).type).filter((type) => !KNOWN_TYPES.has(type))
    warnOfUnknown(unknown, context)
    const own = isSubagentLog(all) ? all : all.filter((record) => !isSubagents(record))
    return readRecords(withoutAbandoned(withoutRepeats(own.filter(({ type }) => KNOWN_TYPES.has(type))))).toDraft()
  },
}

function isMessage(record: Fields): boolean {
  return (record.type === 'user' || record.type === 'assistant') && isFields(record.message)
}

function isSubagents(record: Fields): boolean {
  return Boolean(record.isSidechain || record.parent_tool_use_id)
}

function isSubagentLog(records: readonly Fields[]): boolean {
  return records.filter(isMessage).every(isSubagents)
}

function readRecords(records: readonly Fields[]): Conversation {
  const conversation = new Conversation()
  const queued = queuedOnly(records)
  const places = new Map<unknown, number>()
  let boundary: Fields | undefined
  const compact = (summary?: string) => {
    const { headUuid } = fieldsOf(fieldsOf(boundary?.compactMetadata).preservedSegment)
    conversation.compact(summary, headUuid === undefined ? undefined : places.get(headUuid))
    boundary = undefined
  }

  for (const record of records) {
    const details = { at: timeOf(record.timestamp) }
    const message = fieldsOf(record.message)
    const attachment = fieldsOf(record.attachment)
    places.set(record.uuid, conversation.length)
    if (record.subtype === 'compact_boundary') {
      if (boundary) compact()
      boundary = record
    } else if (record.isCompactSummary) {
      compact(textOf(message.content))
    } else if (record.type === 'assistant') {
      if (boundary) compact()
      const text = textOf(message.content)
      if (message.model === '<synthetic>') conversation.say('system', text, details)
      else conversation.reply({ key: replyKeyOf(record), text, calls: callsOf(message.content) }, details)
    } else if (isSpoken(record) || queued.has(record)) {
      for (const part of partsOf(record)) {
        if (part.from === 'tool') conversation.answer({ id: part.id }, part.text, details)
        else conversation.say(part.from, part.text, details)
      }
    } else if (attachment.type !== 'hook_system_message') {
      conversation.say('system', attachedTextOf(attachment), details)
    }
  }
  if (boundary) compact()
  return conversation
}

function isSpoken(record: Fields): boolean {
  const isQueuedCommand = fieldsOf(record.attachment).type === 'queued_command'
  return record.type === 'user' || record.subtype === 'local_command' || isQueuedCommand
}

/** The lines of a reply share its id. Where a scrubber gave all replies the same one, the size of the request differs. */
function replyKeyOf(record: Fields): string | undefined {
  const { id, usage } = fieldsOf(record.message)
  if (id !== 'REDACTED') return stringOf(id, record.requestId)
  const { cache_read_input_tokens: read, cache_creation_input_tokens: written } = fieldsOf(usage)
  return read === undefined ? undefined : JSON.stringify([record.requestId, read, written])
}

/** Files, plans, skills and hook output that the harness showed the model. */
function attachedTextOf({ content, snippet, planContent }: Fields): string {
  if (Array.isArray(content)) return content.filter((item) => typeof item === 'string').join('\n')
  const inner = fieldsOf(content)
  return stringOf(content, fieldsOf(inner.file).content, inner.content, snippet, planContent) ?? ''
}
