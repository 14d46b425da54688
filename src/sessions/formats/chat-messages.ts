import {
  blocksOf,
  type Call,
  callsOf,
  isResult,
  resultTextOf,
  textOf,
  unknownBlocksOf,
} from '../../messages/content.js'
import { callOfItem, resultOfItem, standardBlocks } from '../../messages/dialects.js'
import { argumentsOf, type Fields, fieldsOf, isFields, listOf, stringOf, timeOf } from '../../support/fields.js'
import { partsOf } from './claude-code-text.js'
import { addAroundCompactions, addResults, Conversation, type Details } from './conversation.js'
import type { Draft, ImportContext } from './format.js'
import { warnOfUnknown, warnOfUnknownParts } from './format.js'
import { withShellSteps } from './shell-steps.js'

/** In the name of a field or a part. */
export const OF_A_TOOL = /tool|function|call|invocation|result|observation/i

const READ = /^(tool_calls|function_call|toolInvocations|tool_call_ids?|toolCallId)$/
/** They describe tools, or repeat what is read elsewhere. */
const HARMLESS = /^(tools|functions|tool_choice|tool_?name|.*_?(id|count|status))$/i
const LABELS = /^(role|id|name|speaker|type|at|timestamp|created_?at|status|model|usage|extra|metadata)$|reason|think/i

/** The names of a chat message's fields that seem to hold calls, results or its text, and are not read. */
export function unreadFieldsOf(message: Fields, content: unknown): string[] {
  const hasCalls = isFilled(message.tool_calls) || isFilled(message.function_call)
  const isEmpty = content === undefined || content === null
  const nested = hasCalls ? {} : fieldsOf(message.additional_kwargs)
  const unread = Object.entries(message).filter(([name, value]) => {
    if (!isFilled(value) || READ.test(name) || HARMLESS.test(name)) return false
    return OF_A_TOOL.test(name) || (isEmpty && !hasCalls && !LABELS.test(name))
  })
  const calls = [argumentsOf(message.tool_calls), message.function_call].flat().filter(isFilled)
  return [
    ...unread.map(([name]) => name),
    ...Object.keys(nested).filter((name) => OF_A_TOOL.test(name) && isFilled(nested[name])),
    ...calls.filter((call) => !isReadableCall(call)).map(() => 'tool_calls'),
  ]
}

/** It has a name, and its arguments are where they are looked for, or nowhere. */
function isReadableCall(call: unknown): boolean {
  const { function: named, custom } = fieldsOf(call)
  const target = fieldsOf(named ?? custom ?? call)
  const hasArguments = ['arguments', 'input', 'args', 'parameters'].some((field) => field in target)
  const hasOther = Object.entries(target).some(([field, value]) => isFilled(value) && !LABELS.test(field))
  return typeof target.name === 'string' && (hasArguments || !hasOther)
}

function isFilled(value: unknown): boolean {
  if (typeof value === 'string' || Array.isArray(value)) return value.length > 0
  return isFields(value) && Object.keys(value).length > 0
}

const ROLES = {
  user: /^(user|human)$/i,
  assistant: /^(assistant|ai|model|bot|gpt|chatgpt|bard|bing)$/i,
  system: /^(system|developer)$/i,
  tool: /^(tool|function|ipython|observation|(tool|function)[_-]?(response|result))$/i,
}
const LEADING_THOUGHT = /^\s*<(think|thinking)>[\s\S]*?<\/\1>\s*/

export function roleOf(name: unknown): string | undefined {
  return Object.entries(ROLES).find(([, spellings]) => spellings.test(stringOf(name) ?? ''))?.[0]
}

/** Reads the messages of all providers alike, since no field means one thing to one and another to another. */
export function readChatMessages(
  records: readonly unknown[],
  context: ImportContext,
  head: Pick<Draft, 'id' | 'system'> = {},
): Draft {
  const opening = records.findIndex((record) => !isInstruction(fieldsOf(record)))
  const instructions = (opening < 0 ? records : records.slice(0, opening)).map((record) => contentOf(fieldsOf(record)))
  const conversation = toConversation(opening < 0 ? [] : records.slice(opening), context)
  const system = [...(head.system ? [head.system] : []), ...instructions.map(textOf)].join('\n\n')
  return conversation.toDraft({ ...head, system })
}

function isInstruction(message: Fields): boolean {
  return roleOf(message.role) === 'system'
}

/** As `readChatMessages`, but a leading system message is a message like any other. */
export function toConversation(records: readonly unknown[], context: ImportContext): Conversation {
  const conversation = new Conversation()
  const unknown: unknown[] = []
  const contents: Fields[] = []
  const unread: string[] = []
  for (const message of withShellSteps(records.map(fieldsOf).flatMap(itemsOf))) {
    const call = callOfItem(message)
    const result = resultOfItem(message)
    if (call) conversation.reply({ calls: [call] })
    else if (result) conversation.answer({ id: result.id }, result.text)
    else if (typeof message.role === 'string') {
      const content = contentOf(message)
      unread.push(...unreadFieldsOf(message, content))
      if (!roleOf(message.role) && message.role !== 'exit') unread.push(`role ${message.role}`)
      if (roleOf(message.role) !== 'assistant')
        unread.push(...functionCallsOf(message).map(() => 'call outside a reply'))
      if (isPlainResult(message, content)) addPlainResult(conversation, message, content)
      else {
        const steps = stepsOf(standardBlocks(content))
        contents.push({ role: roleOf(message.role), content: steps })
        for (const step of steps) addStep(conversation, message, step, step === steps.at(-1))
      }
    } else if (message.type === 'compaction') conversation.compact(stringOf(message.content))
    else if (message.type !== 'reasoning') unknown.push(message.type)
  }
  warnOfUnknown(unknown, context)
  warnOfUnknownParts(contents, context, unread)
  return conversation
}

/** A whole reply of the Responses API holds its items in `output`. */
function itemsOf(record: Fields): Fields[] {
  return record.object === 'response' && Array.isArray(record.output) ? record.output.map(fieldsOf) : [record]
}

/** The AI SDK's messages for the screen have `parts`, or in older versions `toolInvocations`, beside a copy of the text. */
function contentOf({ content, refusal, parts, text, toolInvocations }: Fields): unknown {
  const invoked = listOf(toolInvocations).map((toolInvocation) => ({ type: 'tool-invocation', toolInvocation }))
  if (standardBlocks(parts).some(({ type }) => type === 'tool_use')) return parts
  const said = content || (refusal ?? parts ?? text ?? content)
  return invoked.length > 0 ? [said, ...invoked] : said
}

/** What a tool says is data in any shape, unless its parts name the calls that they are about. */
function isPlainResult(message: Fields, content: unknown): boolean {
  if (roleOf(message.role) !== 'tool') return false
  const isApproval = blocksOf(content).some(({ type }) => type === 'tool-approval-response')
  return !isApproval && !standardBlocks(content).some(isResult)
}

function addPlainResult(conversation: Conversation, message: Fields, content: unknown): void {
  const id = stringOf(message.tool_call_id, message.toolCallId, [message.tool_call_ids].flat()[0])
  conversation.answer({ id, name: stringOf(message.name) }, resultTextOf(content), { at: detailsOf(message).at })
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

function detailsOf(message: Fields): Details {
  const at = timeOf(message.at ?? message.timestamp ?? message.created_at)
  return { id: stringOf(message.id), at, speaker: stringOf(message.speaker, message.name) }
}

function addStep(conversation: Conversation, message: Fields, step: Fields[], isLast: boolean): void {
  const role = roleOf(message.role)
  const details = detailsOf(message)
  addAroundCompactions(conversation, step, (content, endsStep) => {
    if (role === 'assistant') {
      const calls = [...callsOf(content), ...(isLast && endsStep ? functionCallsOf(message) : [])]
      conversation.reply({ text: textOf(content).replace(LEADING_THOUGHT, ''), calls }, details)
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

function addUserContent(conversation: Conversation, blocks: readonly Fields[], details: Details): void {
  const { at } = details
  const isFromTool = (block: Fields): boolean => !isResult(block) && OF_A_TOOL.test(unknownBlocksOf(block).join())
  conversation.say('system', textOf(blocks.filter(isFromTool)), { at })
  for (const part of partsOf({ content: blocks.filter((block) => !isFromTool(block)) })) {
    if (part.from === 'tool') conversation.answer({ id: part.id, name: part.name }, part.text, { at })
    else conversation.say(part.from, part.text, part.from === 'user' ? details : { at })
  }
}

function functionCallsOf(message: Fields): Call[] {
  return [...listOf([argumentsOf(message.tool_calls)].flat()), ...listOf([message.function_call])].map((call) => {
    const target = fieldsOf(call.function ?? call.custom ?? call)
    const args = argumentsOf(target.arguments) ?? target.input ?? target.args ?? target.parameters
    return { id: stringOf(call.id), name: stringOf(target.name), args }
  })
}
