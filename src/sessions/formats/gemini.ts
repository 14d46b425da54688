import { callsOf, isResult, textOf } from '../../messages/content.js'
import { standardBlocks } from '../../messages/dialects.js'
import { groupBy } from '../../support/collections.js'
import { InputError } from '../../support/errors.js'
import { type Fields, fieldsOf, isFields, listOf, stringOf, timeOf } from '../../support/fields.js'
import { addResults, Conversation, type Details } from './conversation.js'
import { type Format, warnOfUnread } from './format.js'

const MESSAGE_FIELDS = /^(id|timestamp|type|content|displayContent|thoughts|tokens|model)$/
const CALL_FIELDS =
  /^(id|name|args|status|timestamp|agentId|displayName|description|resultDisplay|renderOutputAsMarkdown)$/

/**
 * A message's parts as Anthropic's blocks. A call can stand both in `content` and in `toolCalls`, and there its `result`
 * can hold the answers to the other calls too.
 */
function blocksOfMessage({ content, toolCalls }: Fields): Fields[] {
  const calls = listOf(toolCalls)
  const said = standardBlocks(content).filter(({ type }) => type !== 'tool_use' || calls.length === 0)
  const called = calls.map(({ id, name, args }) => ({ type: 'tool_use', id, name, input: args }))
  return [...said, ...called, ...calls.flatMap(resultOf)]
}

function resultOf({ id, name, result }: Fields): Fields[] {
  if (result === undefined || result === null) return []
  const blocks = standardBlocks(result)
  const answers = blocks.filter(isResult)
  const answer = answers.find(({ tool_use_id }) => tool_use_id === id) ?? answers[0]
  return [{ type: 'tool_result', tool_use_id: id, name, content: textOf([answer?.content, blocks]) }]
}

/** The summary of a compression, if this message is one. */
function summaryOf(message: Fields): string | undefined {
  const text = message.type === 'user' ? textOf(standardBlocks(message.content)) : ''
  return text.includes('<state_snapshot>') && text.includes('</state_snapshot>') ? text : undefined
}

/** The same for a message and its copy under a new id, even where a result was masked since. */
function likenessOf(message: Fields): string {
  const blocks = blocksOfMessage(message)
  const calls = callsOf(blocks).map(({ name, args }) => [name, args])
  const answered = message.type === 'user' ? blocks.map(({ tool_use_id }) => stringOf(tool_use_id)).filter(Boolean) : []
  return JSON.stringify([message.type, textOf(blocks).replace(/\s+/g, ''), calls, answered])
}

/** The names of what a message lacks where something else may stand in its place. */
function gapsOf(message: Fields): string[] {
  const isBare = (call: Fields): boolean => !('args' in call) || (!('result' in call) && hasOther(call, CALL_FIELDS))
  const isSilent = !textOf(message.content) && !('toolCalls' in message) && hasOther(message, MESSAGE_FIELDS)
  return [
    ...(isSilent ? [`${message.type} with no content`] : []),
    ...listOf(message.toolCalls)
      .filter(isBare)
      .map(() => 'toolCalls'),
  ]
}

function hasOther(fields: Fields, known: RegExp): boolean {
  return Object.keys(fields).some((name) => !known.test(name))
}

interface LoggedMessage {
  message: Fields
  /** For a summary: the earlier messages that stood beside it, and the new ones. */
  beside?: { kept: LoggedMessage[]; added: Fields[] }
}

/** All that was ever said, rebuilt from a log whose records write, rewrite and replace the list of messages. */
class MessageLog {
  readonly entries: LoggedMessage[] = []
  private readonly byId = new Map<unknown, LoggedMessage>()

  /** A message is written again whenever a call or a result is added to it. */
  write(message: Fields): void {
    const known = this.byId.get(message.id)
    if (!known) this.add(message)
    else if (known.message.id === message.id) known.message = message
  }

  /** Takes back that message and all after it. Says whether there is such a message. */
  rewindTo(id: unknown): boolean {
    const index = this.entries.indexOf(this.byId.get(id) as LoggedMessage)
    if (index >= 0) this.removeFrom(index)
    return index >= 0
  }

  /** The list after masking or compression. Its messages may have new ids, and those that it lacks stay in the history. */
  replaceWith(listed: readonly Fields[]): void {
    this.dropCopies(listed)
    const candidates = groupBy(listed.every(({ id }) => this.byId.has(id)) ? [] : this.entries, ({ message }) =>
      likenessOf(message),
    )
    for (const message of listed.toReversed()) {
      const original = this.byId.get(message.id) ?? candidates.get(likenessOf(message))?.pop()
      if (original) this.byId.set(message.id, original)
    }
    const added = listed.filter(({ id }) => !this.byId.has(id))
    const summary = listed.findLast((message) => summaryOf(message) && !this.byId.get(message.id)?.beside)
    const others = listed.filter((message) => message !== summary)
    const kept = others.flatMap(({ id }) => this.byId.get(id) ?? [])
    // With no history before it, the list is all there is.
    if (!summary || this.entries.length === 0) {
      for (const message of added) this.add(message)
      if (summary) (this.byId.get(summary.id) as LoggedMessage).beside = { kept: [], added: [] }
    } else {
      const entry = this.byId.get(summary.id) ?? this.add(summary)
      entry.beside = { kept, added: added.filter((message) => message !== summary) }
      // What was put back is no message, but later lists name it.
      for (const message of entry.beside.added) this.byId.set(message.id, { message })
    }
  }

  /** Before some lists, each of its messages is written once more under a new id. */
  private dropCopies(listed: readonly Fields[]): void {
    const start = this.entries.length - listed.length
    if (start <= 0 || !listed.every(({ id }, index) => this.entries[start + index]?.message.id === id)) return
    const earlier = new Set(this.entries.slice(0, start).map(({ message }) => likenessOf(message)))
    if (listed.some((message) => summaryOf(message) || earlier.has(likenessOf(message)))) this.removeFrom(start)
  }

  private add(message: Fields): LoggedMessage {
    const entry = { message }
    this.entries.push(entry)
    if (message.id !== undefined) this.byId.set(message.id, entry)
    return entry
  }

  private removeFrom(index: number): void {
    const removed = new Set(this.entries.splice(index))
    for (const [id, entry] of this.byId) if (removed.has(entry)) this.byId.delete(id)
  }
}

/** The last three are notices for the screen. */
const TYPES = new Set<unknown>(['user', 'gemini', 'info', 'error', 'warning'])
const INJECTED =
  /^\s*(<(session|hook)_context>|System: |This is the Gemini CLI\.|Here is (the|a summary of changes in the) user's editor context)/
const FILES_FOLLOW = /^\s*--- Content from referenced files ---/

export const geminiCli: Format = {
  name: 'Gemini CLI',
  unit: 'file',
  isAgentLog: true,
  recognises: (value) => isHeader(fieldsOf(value)) || fieldsOf(value).type === 'gemini',
  isSubagentLog: (records) => listOf(records).find(isHeader)?.kind === 'subagent',
  read(values, context) {
    const history = new MessageLog()
    const unknown: unknown[] = []
    const messagesOf = (list: unknown[]): Fields[] => {
      const messages = list.map(fieldsOf)
      for (const { type } of messages) if (!TYPES.has(type)) unknown.push(type)
      return messages.filter(({ type }) => type === 'user' || type === 'gemini')
    }
    const records = values.map(fieldsOf)
    for (const record of records) {
      const listed = isHeader(record) ? record.messages : fieldsOf(record.$set).messages
      if (Array.isArray(listed)) history.replaceWith(messagesOf(listed))
      else if ('$rewindTo' in record) {
        if (!history.rewindTo(record.$rewindTo)) context.warn('a rewind names no message, so nothing is taken back')
      } else if (!isHeader(record) && !isFields(record.$set)) {
        for (const message of messagesOf([record])) history.write(message)
      }
    }
    if (new Set(records.filter(isHeader).map(({ sessionId }) => sessionId)).size > 1) {
      throw new InputError(`${context.file} holds several sessions of Gemini CLI. Give each a file of its own.`)
    }
    const messages = history.entries.map(({ message }) => message)
    const standard = messages.map((one) => ({
      role: one.type === 'gemini' ? 'assistant' : 'user',
      content: one.content === null && !one.toolCalls ? null : blocksOfMessage(one),
    }))
    warnOfUnread(context, { records: unknown, messages: standard, parts: messages.flatMap(gapsOf) })
    return readEntries(history.entries).toDraft()
  },
}

/** Older files are this one object, with the messages in it. */
function isHeader(record: Fields): boolean {
  return 'sessionId' in record && 'projectHash' in record
}

function readEntries(entries: readonly LoggedMessage[]): Conversation {
  const conversation = new Conversation()
  for (const entry of entries) {
    const { message, beside } = entry
    const details = { at: timeOf(message.timestamp) }
    const blocks = blocksOfMessage(message)
    const summary = summaryOf(message)
    conversation.source = entry
    if (summary) {
      const putBack = beside?.added.map(({ content }) => textOf(standardBlocks(content)))
      conversation.compact(summary, { keptSources: new Set(beside?.kept), asTail: true, putBack })
      continue
    }
    if (message.type === 'gemini') conversation.reply({ text: textOf(blocks), calls: callsOf(blocks) }, details)
    // A result is recorded with its call, and often again as the next message.
    const answers = blocks.filter((block) => isResult(block) && conversation.awaits(block.tool_use_id))
    addResults(conversation, answers, details)
    if (message.type === 'user') addPrompt(conversation, blocks, details)
  }
  return conversation
}

/** The files that a prompt names with `@` follow it in the same message. */
function addPrompt(conversation: Conversation, blocks: readonly Fields[], details: Details): void {
  const texts = blocks.map(textOf).filter(Boolean)
  const files = texts.findIndex((text) => FILES_FOLLOW.test(text))
  const isFromTool = blocks.some(isResult)
  const isPersons = (text: string, index: number): boolean =>
    !INJECTED.test(text) && (files < 0 || index < files) && !(isFromTool && /^\[\w+\]$/.test(text))
  conversation.prompt(texts.filter(isPersons).join('\n'), details)
  conversation.say('system', texts.filter((text, index) => !isPersons(text, index)).join('\n'), details)
}
