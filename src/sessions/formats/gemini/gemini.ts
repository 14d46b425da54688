import type { Format } from '../format.js'
import { addResults } from '../parts/add-results.js'
import { callsOf, isResult, textOf } from '../parts/content.js'
import { Conversation, type Details } from '../parts/conversation.js'
import { standardBlocks } from '../parts/dialects.js'
import { type Fields, fieldsOf, isFields, listOf, timeOf } from '../parts/fields.js'
import { warnOfUnknown, warnOfUnknownParts } from '../parts/warn-of-unknown.js'
import { type Entry, History } from './history.js'
import { blocksOfMessage, gapsOf, summaryOf } from './parts.js'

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
    const history = new History()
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
      context.warn('holds several sessions, which are read as one. Give each a file of its own')
    }
    const messages = history.entries.map(({ message }) => message)
    warnOfUnknown(unknown, context)
    const standard = messages.map((one) => ({
      role: one.type === 'gemini' ? 'assistant' : 'user',
      content: blocksOfMessage(one),
    }))
    warnOfUnknownParts(standard, context, messages.flatMap(gapsOf))
    return readEntries(history.entries).toDraft()
  },
}

/** Older files are this one object, with the messages in it. */
function isHeader(record: Fields): boolean {
  return 'sessionId' in record && 'projectHash' in record
}

function readEntries(entries: readonly Entry[]): Conversation {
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
  conversation.say('user', texts.filter(isPersons).join('\n'), details)
  conversation.say('system', texts.filter((text, index) => !isPersons(text, index)).join('\n'), details)
}
