import { blocksOf, callsOf, isResult, textOf, unknownBlocksOf } from '../../messages/content.js'
import { callOfItem, resultOfItem } from '../../messages/dialects.js'
import { contentOf, OF_A_TOOL, type ParsedMessage, parseMessage, roleOf, unreadFieldsOf } from '../../messages/parts.js'
import { type Fields, fieldsOf, stringOf, timeOf } from '../../support/fields.js'
import { addAroundCompactions, addResults, Conversation, type Details } from './conversation.js'
import { type Draft, type ImportContext, unknownPartsOf, warnOfUnread } from './format.js'
import { withHarnessRoles } from './harness-roles.js'
import { splitContent } from './user-text.js'

export const LEADING_THOUGHT = /^\s*<(think|thinking)>[\s\S]*?<\/\1>\s*/

/** Reads the messages of any provider. Leading instructions become the system prompt. */
export function readChatMessages(
  records: readonly unknown[],
  context: ImportContext,
  head: Pick<Draft, 'id' | 'system'> = {},
): Draft {
  const messages = records.map(fieldsOf)
  const opening = messages.findIndex(({ role }) => roleOf(role) !== 'system')
  const instructions = messages.splice(0, opening < 0 ? Infinity : opening).map((one) => textOf(contentOf(one)))
  const reader = new ChatReader()
  for (const message of withHarnessRoles(messages)) reader.add(message)
  warnOfUnread(context, reader.unread)
  const system = [...(head.system ? [head.system] : []), ...instructions].join('\n\n')
  return reader.conversation.toDraft({ ...head, system })
}

/** Adds providers' messages to a conversation, and notes what it cannot read. */
export class ChatReader {
  readonly conversation = new Conversation()
  readonly unread = { records: [] as unknown[], parts: [] as string[], contents: [] as unknown[] }
  /** Calls that are items of their own, with nothing between them, are one reply. */
  private replyKey = 0

  add(message: Fields): void {
    const { conversation } = this
    const call = callOfItem(message)
    const result = resultOfItem(message)
    if (!call) this.replyKey++
    if (call) conversation.reply({ key: this.replyKey, calls: [call] })
    else if (result) conversation.answer({ id: result.id }, result.text)
    else if (typeof message.role === 'string') this.addMessage(message)
    else if (message.type === 'compaction') conversation.compact(stringOf(message.content))
    else if (message.type !== 'reasoning') this.unread.records.push(message.type)
  }

  private addMessage(message: Fields): void {
    const { role, blocks, calls } = parseMessage(message)
    const steps = stepsOf(blocks)
    const unknown = [
      ...unknownPartsOf({ role, content: steps }),
      ...unreadFieldsOf(message),
      ...(role || message.role === 'exit' ? [] : [`role ${message.role}`]),
      ...(role === 'assistant' ? [] : calls.map(() => 'call outside a reply')),
    ]
    for (const name of unknown) this.unread.parts.push(name)
    if (role !== 'tool' && calls.length + unknown.length === 0) this.unread.contents.push(contentOf(message))
    for (const step of steps) this.addStep(message, { role, blocks: step, calls: step === steps.at(-1) ? calls : [] })
  }

  private addStep(message: Fields, { role, blocks, calls }: ParsedMessage): void {
    const { conversation } = this
    const at = timeOf(message.at ?? message.timestamp ?? message.created_at)
    const details = { id: stringOf(message.id), at, speaker: stringOf(message.speaker, message.name) }
    addAroundCompactions(conversation, blocks, (content, isLast) => {
      if (role === 'assistant') {
        const text = textOf(content).replace(LEADING_THOUGHT, '')
        conversation.reply({ text, calls: [...callsOf(content), ...(isLast ? calls : [])] }, details)
        // A tool that runs on the provider's side answers within the reply.
        addResults(conversation, content, details)
      } else if (role === 'user') {
        addUserContent(conversation, blocksOf(content), details)
      } else {
        addResults(conversation, content, details)
        conversation.say('system', textOf(content), role ? details : { ...details, speaker: stringOf(message.role) })
      }
    })
  }
}

/** One message for the screen holds all the replies of an agent's loop, each behind a `step-start`. */
function stepsOf(blocks: readonly Fields[]): Fields[][] {
  const steps: Fields[][] = [[]]
  for (const block of blocks) {
    if (block.type === 'step-start') steps.push([])
    else steps.at(-1)?.push(block)
  }
  return steps
}

function addUserContent(conversation: Conversation, blocks: readonly Fields[], details: Details): void {
  const { at } = details
  const isFromTool = (block: Fields): boolean => !isResult(block) && OF_A_TOOL.test(unknownBlocksOf(block).join())
  conversation.say('system', textOf(blocks.filter(isFromTool)), { at })
  for (const said of splitContent(blocks.filter((block) => !isFromTool(block)))) {
    if (said.from === 'tool') conversation.answer({ id: said.id, name: said.name }, said.text, { at })
    else conversation.say(said.from, said.text, said.from === 'user' ? details : { at })
  }
}
