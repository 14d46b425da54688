import { callsOf, textOf } from '../../messages/content.js'
import { type Fields, fieldsOf, isFields, listOf, stringOf, timeOf } from '../../support/fields.js'
import { findCompactions } from './claude-code-compactions.js'
import { withoutAbandoned, withoutRepeats, withQueuedOnce } from './claude-code-order.js'
import { attachedTextOf, contentOf, systemPromptOf, utterancesOf } from './claude-code-text.js'
import { addAroundCompactions, addResults, Conversation } from './conversation.js'
import { type Format, warnOfUnread } from './format.js'

const KNOWN_TYPES = new Set<unknown>([
  ...['user', 'assistant', 'system', 'attachment', 'queue-operation'],
  ...['progress', 'summary', 'file-history-snapshot', 'last-prompt', 'ai-title', 'custom-title', 'agent-name', 'tag'],
  ...['permission-mode', 'mode', 'pr-link', 'bridge-session', 'atis-latch', 'tools-used', 'cost-state'],
  // Only in stream-json.
  ...['result', 'stream_event', 'rate_limit_event', 'tool_progress', 'tool_use_summary', 'auth_status', 'keep_alive'],
  ...['prompt_suggestion', 'active_goal', 'control_request', 'control_response', 'control_cancel_request'],
])

export const claudeCode: Format = {
  name: 'Claude Code',
  unit: 'file',
  isAgentLog: true,
  recognises: (record) => isFields(record) && isMessage(record),
  isSubagentLog: (records) => isSubagentLog(listOf(records)),
  read(values, context) {
    const all = listOf(values)
    const unknown = values.map(fieldsOf).flatMap((record) => (isKnown(record) ? [] : [record.type]))
    const own = isSubagentLog(all) ? all : all.filter((record) => !isSubagents(record))
    const records = withoutAbandoned(withoutRepeats(own.filter(isKnown)))
    const spoken = records.filter(({ type }) => type === 'user' || type === 'assistant')
    const messages = spoken.map((record) => ({ role: record.type, content: contentOf(record) }))
    const empty = messages.filter(({ content }) => content === undefined).map(({ role }) => `${role} with no content`)
    warnOfUnread(context, { records: unknown, messages, parts: empty })
    const draft = readRecords(withQueuedOnce(records)).toDraft({ system: systemPromptOf(own) })
    if (records.some((record) => record.compact_metadata) && !draft.messages.some(({ role }) => role === 'user')) {
      context.warn(
        "stream-json shows neither the person's messages nor what was put back after a compaction. " +
          "Read the session's transcript under ~/.claude/projects instead.",
      )
    }
    return draft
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

function isKnown({ type }: Fields): boolean {
  return KNOWN_TYPES.has(type) || String(type).startsWith('api-request')
}

function readRecords(records: readonly Fields[]): Conversation {
  const conversation = new Conversation()
  const { compactionAt, summaries } = findCompactions(records)

  for (const record of records) {
    const details = { at: timeOf(record.timestamp) }
    const message = fieldsOf(record.message)
    const compaction = compactionAt.get(record)
    // Queued text has no id, and shares the fate of the record before it.
    conversation.source = record.uuid ?? conversation.source
    if (compaction) conversation.compact(compaction.summary, compaction)
    if (compaction || summaries.has(record)) continue
    if (record.type === 'assistant' && message.model === '<synthetic>') {
      conversation.say('system', textOf(message.content), details)
    } else if (record.type === 'assistant') {
      addAroundCompactions(conversation, contentOf(record), (content) => {
        conversation.reply({ key: replyKeyOf(record), text: textOf(content), calls: callsOf(content) }, details)
        addResults(conversation, content, details)
      })
    } else if (isSpoken(record) || record.operation === 'enqueue') {
      for (const part of utterancesOf(record)) {
        if (part.from === 'tool') conversation.answer({ id: part.id }, part.text, details)
        else conversation.say(part.from, part.text, details)
      }
    } else {
      conversation.say('system', attachedTextOf(record), details)
    }
  }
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
