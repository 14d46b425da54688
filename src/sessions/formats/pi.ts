import { callsOf, resultTextOf, textOf } from '../../messages/content.js'
import { ancestry, type Fields, fieldsOf, stringOf, timeOf } from '../../support/fields.js'
import { Conversation } from './conversation.js'
import { type Format, warnOfUnread } from './format.js'

/** pi's first system message is the whole prompt. Each later one changes sections by name, and outlives compactions. */
class SystemPrompt {
  first: string | undefined
  private readonly changes = new Map<unknown, { text: string; place: number }>()

  /** Gives the text that is to stand in the conversation at `place`, which is none for the first. */
  patch(message: Fields, place: number): string {
    // Text outside the sections adds to what there is, so it gets a name that nothing replaces.
    const named: [unknown, unknown][] = [[message, message.content], ...Object.entries(fieldsOf(message.sections))]
    const text = named
      .map(([, section]) => textOf(section))
      .filter(Boolean)
      .join('\n\n')
    if (this.first === undefined) {
      this.first = text
      return ''
    }
    for (const [name, section] of named) this.changes.set(name, { text: textOf(section), place })
    return text
  }

  /** The changes that still hold, of those that stand before a kept tail. */
  changesBefore(place = Infinity): string[] {
    return [...this.changes.values()].filter((change) => change.place < place).map(({ text }) => text)
  }
}

const KNOWN_TYPES = new Set<unknown>([
  ...['message', 'compaction', 'branch_summary', 'custom_message', 'context_edit'],
  ...['session', 'session_info', 'model_change', 'thinking_level_change', 'label', 'custom', 'usage'],
])

const ROLES = new Set<unknown>([
  ...['system', 'user', 'assistant', 'toolResult', 'bashExecution'],
  ...['custom', 'hookMessage', 'branchSummary', 'compactionSummary'],
])
const PAYLOADS = ['content', 'sections', 'command', 'summary']

export const pi: Format = {
  name: 'pi',
  unit: 'file',
  isAgentLog: true,
  recognises(value) {
    const entry = fieldsOf(value)
    return entry.type === 'message' ? 'role' in fieldsOf(entry.message) : entry.type === 'session' && 'cwd' in entry
  },
  read(records, context) {
    const entries = records.map(fieldsOf)
    const unknown = entries.map(({ type }) => type).filter((type) => !KNOWN_TYPES.has(type))
    const messages = entries.filter(({ type }) => type === 'message').map(({ message }) => fieldsOf(message))
    const unread = messages.filter((message) => !ROLES.has(message.role) || !PAYLOADS.some((field) => field in message))
    warnOfUnread(context, { records: unknown, messages, parts: unread.map(({ role }) => `role ${role}`) })

    const conversation = new Conversation()
    const live = liveIds(entries)
    const isLive = (entry: Fields): boolean => treeIdOf(entry) === undefined || live.has(String(entry.id))
    const messageOf = messageReader(entries.filter(isLive))
    const prompt = new SystemPrompt()
    // Version 1 cites an entry by its position in the file, later versions by its id.
    const places = new Map<unknown, number>()
    for (const [index, entry] of entries.entries()) {
      if (!isLive(entry)) continue
      places.set(index, conversation.length).set(treeIdOf(entry) ?? index, conversation.length)
      const message = messageOf(entry)
      const at = timeOf(entry.timestamp ?? message?.timestamp)
      if (entry.type === 'compaction') {
        const keptFrom = places.get(entry.firstKeptEntryId ?? entry.firstKeptEntryIndex)
        conversation.compact(stringOf(entry.summary), { keptFrom, putBack: prompt.changesBefore(keptFrom) })
      } else if (message?.role === 'system') {
        conversation.say('system', prompt.patch(message, conversation.length), { at })
      } else if (message) {
        addMessage(conversation, message, at)
      }
    }
    return conversation.toDraft({ system: prompt.first })
  },
}

/** Gives an entry's message as pi would send it: edited, or not at all. */
function messageReader(entries: readonly Fields[]): (entry: Fields) => Fields | undefined {
  const edits = new Map(entries.filter(({ type }) => type === 'context_edit').map((edit) => [edit.targetId, edit]))
  // In the days of version 1, pi still sent what there was of a failed reply.
  const dropsFailed = entries.some((entry) => treeIdOf(entry) !== undefined || Number(entry.version) > 1)
  let unsentCalls = new Set<unknown>()
  return (entry) => {
    if (!['message', 'branch_summary', 'custom_message'].includes(String(entry.type))) return undefined
    const message = entry.type === 'message' ? fieldsOf(entry.message) : entry
    const replacement = entry.id === undefined ? undefined : edits.get(entry.id)?.replacement
    const hasFailed = dropsFailed && ['error', 'aborted'].includes(String(message.stopReason))
    const isSent = replacement !== null && !hasFailed
    if (message.role === 'assistant') unsentCalls = new Set(isSent ? [] : callsOf(message.content).map(({ id }) => id))
    if (!isSent || (message.role === 'toolResult' && unsentCalls.has(message.toolCallId))) return undefined
    return replacement === undefined ? message : { ...message, content: fieldsOf(replacement).content ?? replacement }
  }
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
  } else if (role === 'user') {
    conversation.prompt(textOf(content), { at })
  } else if (role !== 'bashExecution') {
    conversation.say('system', textOf(content ?? message.summary), { at })
  } else if (!message.excludeFromContext) {
    conversation.say('system', `$ ${textOf(message.command)}\n${textOf(message.output)}`, { at })
  }
}
