import { type ContentCall, textOf } from '../../messages/content.js'
import { InputError } from '../../support/errors.js'
import { type Fields, fieldsOf, isFields, listOf, stringOf, timeOf } from '../../support/fields.js'
import { Conversation } from './conversation.js'
import { type Format, warnOfUnread } from './format.js'

const UNSENT_PARTS = /^(step-start|step-finish|reasoning|snapshot|patch|agent|retry|compaction)$/
const UNSENT_MESSAGES = /^(idle|(agent|model|location)-switched)$/

/** `opencode export`. Version 1 has `{ info, parts }` for a message, and version 2 one flat object. */
export const opencode: Format = {
  name: 'opencode',
  unit: 'value',
  recognises(value) {
    const { info, messages } = fieldsOf(value)
    return isFields(info) && Array.isArray(messages) && ('projectID' in info || String(info.id).startsWith('ses_'))
  },
  isSubagentLog: ([value]) => Boolean(fieldsOf(fieldsOf(value).info).parentID),
  read(value, context) {
    const messages = listOf(fieldsOf(value).messages).map(flattened)
    const parts = messages.flatMap((message) => message.parts)
    const texts = parts.filter(({ type }) => type === 'text').map(textOf)
    if (texts.length > 0 && texts.every((text) => text.startsWith('[redacted:'))) {
      throw new InputError(`${context.file}: the export has no text. Run "opencode export" without --sanitize.`)
    }
    const conversation = new Conversation()
    const places = new Map<unknown, number>()
    const unknown: unknown[] = []
    let tailStart: unknown
    for (const { info, role, parts } of messages) {
      const details = { at: timeOf(fieldsOf(info.time).created) }
      const spoken = parts.filter(({ type, ignored }) => type !== 'tool' && !UNSENT_PARTS.test(`${type}`) && !ignored)
      places.set(info.id, conversation.length)
      tailStart = parts.find(({ type }) => type === 'compaction')?.tail_start_id ?? tailStart
      if (role === 'compaction' || info.summary === true) {
        const summary = stringOf(info.summary) ?? textOf(spoken)
        const keptFrom = places.get(fieldsOf(info.metadata).keepID ?? tailStart)
        if (summary && !info.error) conversation.compact(summary, { keptFrom, putBack: [textOf(info.recent)] })
        tailStart = undefined
      } else if (role === 'assistant') {
        const calls = parts.filter(({ type }) => type === 'tool').map(callOf)
        conversation.reply({ text: textOf(spoken), calls }, details)
      } else if (role === 'user') {
        conversation.prompt(textOf(spoken.filter(({ synthetic }) => !synthetic)), details)
        conversation.say('system', textOf(spoken.filter(({ synthetic }) => synthetic)), details)
      } else if (role === 'shell') {
        const output = textOf(fieldsOf(info.output).output ?? info.output)
        conversation.say('system', `$ ${textOf(info.command)}\n${output}`, details)
      } else if (parts.length > 0) conversation.say('system', textOf(spoken), details)
      else if (!UNSENT_MESSAGES.test(String(role))) unknown.push(role)
    }
    const types = parts.map(({ type }) => String(type))
    const strange = types.filter((type) => !UNSENT_PARTS.test(type) && !/^(text|tool|file)$/.test(type))
    warnOfUnread(context, { records: unknown, parts: strange, contents: messages.map((message) => message.parts) })
    return conversation.toDraft({ id: stringOf(fieldsOf(fieldsOf(value).info).id) })
  },
}

function flattened(message: Fields): { info: Fields; role: unknown; parts: Fields[] } {
  if (isFields(message.info)) return { info: message.info, role: message.info.role, parts: listOf(message.parts) }
  const text = 'text' in message ? [{ type: 'text', text: message.text }] : []
  const files = listOf(message.files).map(() => ({ type: 'file' }))
  return { info: message, role: message.type, parts: [...text, ...files, ...listOf(message.content)] }
}

/** One part holds a call and its result. */
function callOf({ callID, id, tool, name, state }: Fields): ContentCall {
  const { input, output, content, error, status } = fieldsOf(state)
  const result = status === 'error' ? (fieldsOf(error).message ?? error) : (output ?? content)
  return {
    id: stringOf(callID, id),
    name: stringOf(tool, name),
    args: input,
    result: result === undefined ? undefined : textOf(result),
  }
}
