import { textOf } from '../../messages/content.js'
import { ancestry, type Fields, fieldsOf, isFields, stringOf, timeOf } from '../../support/fields.js'
import { argumentsOf } from '../../support/json.js'
import { Conversation } from './conversation.js'
import { type Format, warnOfUnread } from './format.js'

const THINKING = new Set<unknown>(['thoughts', 'reasoning_recap'])

export const chatGpt: Format = {
  name: 'ChatGPT export',
  unit: 'value',
  recognises(value) {
    const chat = fieldsOf(value)
    if ('mapping' in chat && 'current_node' in chat) return true
    return Object.values(fieldsOf(chat.mapping)).some((node) => 'message' in fieldsOf(node))
  },
  read(value, context) {
    const chat = fieldsOf(value)
    const conversation = new Conversation()
    const unknown: unknown[] = []
    let key = 0
    // A call can have several results, each a message of its own.
    let results: string[] = []
    const deliverResults = () => {
      if (results.length > 0) conversation.answer({}, results.join('\n\n').trim())
      results = []
    }

    const messages = liveMessages(chat)
    for (const message of messages) {
      const content = fieldsOf(message.content)
      if (THINKING.has(content.content_type)) continue
      const text = readableTextOf(content)
      const { role } = fieldsOf(message.author)
      const details = { at: timeOf(message.create_time || undefined) }
      if (role !== 'assistant') key++
      if (role !== 'tool') deliverResults()
      if (text === undefined) {
        unknown.push(content.content_type)
      } else if (role === 'tool') {
        results.push(text)
      } else if (role === 'assistant') {
        const name = stringOf(message.recipient) ?? 'all'
        const part = name === 'all' ? { text } : { calls: [{ name, args: argumentsOf(text) }] }
        conversation.reply({ key, ...part }, details)
      } else {
        const isHidden = fieldsOf(message.metadata).is_visually_hidden_from_conversation
        conversation.say(role === 'user' && !isHidden ? 'user' : 'system', text, details)
      }
    }
    deliverResults()
    warnOfUnread(context, { records: unknown, contents: messages.map(({ content }) => fieldsOf(content).parts) })
    return conversation.toDraft({ id: stringOf(chat.conversation_id, chat.id) })
  },
}

function liveMessages(chat: Fields): Fields[] {
  const mapping = fieldsOf(chat.mapping)
  const parentOf = (id: string) => stringOf(fieldsOf(mapping[id]).parent)
  const ids = Object.keys(mapping)
  const parents = new Set(ids.map(parentOf))
  const leaf = ids.find((id) => id === chat.current_node) ?? ids.findLast((id) => !parents.has(id))
  return [...ancestry(leaf, parentOf)]
    .reverse()
    .map((id) => fieldsOf(mapping[id]).message)
    .filter(isFields)
}

/** Each type of content keeps its text in a field of its own. */
function readableTextOf(content: Fields): string | undefined {
  const { parts, text, result, user_profile, user_instructions, model_set_context } = content
  const found = [parts, text, result, user_profile, user_instructions, model_set_context].filter((v) => v !== undefined)
  return found.length > 0 ? textOf(found) : undefined
}
