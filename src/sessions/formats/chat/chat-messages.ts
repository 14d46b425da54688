import { partsOf } from '../claude-code/text.js'
import type { Draft, ImportContext } from '../format.js'
import { addAroundCompactions } from '../parts/compaction-blocks.js'
import { blocksOf, callsOf, isResult, resultTextOf, textOf } from '../parts/content.js'
import { type Call, Conversation, type Details } from '../parts/conversation.js'
import { argumentsOf, type Fields, fieldsOf, listOf, stringOf, timeOf } from '../parts/fields.js'
import { callOfItem, resultOfItem } from '../parts/response-items.js'
import { warnOfUnknown } from '../parts/warn-of-unknown.js'

const ROLES = {
  user: /^(user|human)$/i,
  assistant: /^(assistant|ai|model|bot|gpt|chatgpt|bard|bing)$/i,
  system: /^(system|developer)$/i,
  tool: /^(tool|function|ipython|observation|(tool|function)[_-]response)$/i,
}
const LEADING_THOUGHT = /^\s*<(think|thinking)>[\s\S]*?<\/\1>\s*/

export function roleOf(name: unknown): string | undefined {
  return Object.entries(ROLES).find(([, spellings]) => spellings.test(stringOf(name) ?? ''))?.[0]
}

/** Reads OpenAI's messages and Anthropic's alike, since no field means one thing to one and another to the other. */
export function readChatMessages(
  records: readonly unknown[],
  context: ImportContext,
  head: Pick<Draft, 'id' | 'system'> = {},
): Draft {
  const conversation = new Conversation()
  const instructions = head.system ? [head.system] : []
  const unknown: unknown[] = []
  for (const message of records.map(fieldsOf)) {
    const call = callOfItem(message)
    const result = resultOfItem(message)
    if (roleOf(message.role) === 'system' && conversation.length === 0) instructions.push(textOf(message.content))
    else if (call) conversation.reply({ calls: [call] })
    else if (result) conversation.answer({ id: result.id }, result.text)
    else if (typeof message.role === 'string') {
      const content = message.content ?? message.refusal ?? message.parts ?? message.text
      addAroundCompactions(conversation, content, (part) => addMessage(conversation, message, part))
    } else if (message.type === 'compaction') conversation.compact(stringOf(message.content))
    else if (message.type !== 'reasoning') unknown.push(message.type)
  }
  warnOfUnknown(unknown, context)
  return conversation.toDraft({ ...head, system: instructions.join('\n\n') })
}

function addMessage(conversation: Conversation, message: Fields, content: unknown): void {
  const role = roleOf(message.role)
  const at = timeOf(message.at ?? message.timestamp ?? message.created_at)
  const details: Details = { id: stringOf(message.id), at, speaker: stringOf(message.speaker, message.name) }
  if (role === 'tool') {
    const id = stringOf(message.tool_call_id, [message.tool_call_ids].flat()[0])
    conversation.answer({ id, name: stringOf(message.name) }, resultTextOf(content), { at })
  } else if (role === 'assistant') {
    const calls = [...callsOf(content), ...functionCallsOf(message)]
    conversation.reply({ text: textOf(content).replace(LEADING_THOUGHT, ''), calls }, details)
    // A tool that runs on the provider's side answers within the reply.
    for (const block of blocksOf(content).filter(isResult)) {
      conversation.answer({ id: stringOf(block.tool_use_id) }, resultTextOf(block.content), { at })
    }
  } else if (role === 'user') {
    for (const part of partsOf({ content })) {
      if (part.from === 'tool') conversation.answer({ id: part.id }, part.text, { at })
      else conversation.say(part.from, part.text, part.from === 'user' ? details : { at })
    }
  } else {
    conversation.say('system', textOf(content), role ? details : { ...details, speaker: stringOf(message.role) })
  }
}

function functionCallsOf(message: Fields): Call[] {
  return [...listOf(argumentsOf(message.tool_calls)), ...listOf([message.function_call])].map((call) => {
    const target = fieldsOf(call.function ?? call.custom ?? call)
    const args = argumentsOf(target.arguments) ?? target.input ?? target.args
    return { id: stringOf(call.id), name: stringOf(target.name), args }
  })
}
