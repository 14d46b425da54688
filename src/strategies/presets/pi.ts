import { say } from '../../messages/message-format.js'
import { partsOf } from '../../messages/parts.js'
import { sum } from '../../support/collections.js'
import { fieldsOf, stringOf } from '../../support/fields.js'
import { renderMessages } from '../../turns/read-messages.js'
import type { FunctionContext } from '../plugins/message-function.js'
import { type Auto, type ChatMessage, definePreset, isDue, partChat, scaled, withoutMiddle } from './define-preset.js'

/** The files that these messages read and changed, added to the lists of an earlier summary. No model writes them. */
function fileLists(messages: readonly ChatMessage[], earlier = ''): string {
  const [read, modified] = [listed('read-files', earlier), listed('modified-files', earlier)]
  for (const { name, args } of messages.flatMap((message) => partsOf(message).calls)) {
    // Another agent's `Read` of a `file_path` would have been pi's `read` of a `path`.
    const path = stringOf(fieldsOf(args).path ?? fieldsOf(args).file_path)
    if (path && /^read$/i.test(name)) read.add(path)
    if (path && /^(write|edit)$/i.test(name)) modified.add(path)
  }
  for (const path of modified) read.delete(path)
  return list('read-files', read) + list('modified-files', modified)
}

function list(tag: string, paths: ReadonlySet<string>): string {
  return paths.size > 0 ? `\n<${tag}>\n${[...paths].sort().join('\n')}\n</${tag}>` : ''
}

function listed(tag: string, text: string): Set<string> {
  return new Set(new RegExp(`<${tag}>\n(.*?)\n</${tag}>`, 's').exec(text)?.[1]?.split('\n'))
}

const ROLE = 'You write summaries of a conversation between a user and a coding agent. You take no part in it.'
const PROMPT = `Summarize the conversation above, so that another model can carry the work on. Be brief, and give paths, function names and error messages letter for letter. Use these headings:
## Goal
## Constraints & Preferences
## Progress (under it: Done, In Progress, Blocked)
## Key Decisions
## Next Steps
## Critical Context`
const UPDATE =
  'Start from the previous summary. Carry over what it says, add what is new, and move what has been finished to Done. Whatever no longer matters may go.'
const TURN_PROMPT = `The conversation above is the beginning of a turn, whose end the agent still has. Say briefly what it needs to follow that end, under these headings:
## Original Request
## Progress So Far
## Context Needed to Continue`
const TURN_LABEL = '---\nThe turn that is under way began so:\n'
const OPENING = 'This summary stands for the earlier part of the conversation.\n<summary>\n'
const CLOSING = '\n</summary>'
const RESULT_CHARACTERS = 2000

type PiSettings = { trigger: Auto; keepTokens: Auto }

/** Keeps the newest messages, and folds those before them into a running summary. */
export async function compactAsPi(
  messages: ChatMessage[],
  context: FunctionContext<PiSettings>,
): Promise<ChatMessage[]> {
  const { budget, prompt, parameters } = context
  const { trigger, keepTokens } = parameters
  const chat = partChat(messages)
  if (!isDue(chat, trigger === 'auto' ? budget - scaled(16_384, budget) : trigger * budget, context)) return messages

  const earlier = chat.history[0]?.content.startsWith(OPENING) ? chat.history[0].content : undefined
  const span = chat.history.slice(earlier ? 1 : 0)
  const cut = findCut(span, keepTokens === 'auto' ? scaled(20_000, budget) : keepTokens)
  if (cut === 0) return messages

  const [previous, listed] = earlier ? partSummary(earlier) : []
  const turnStart = span.slice(0, cut + 1).findLastIndex(({ role }) => role === 'user')
  const end = turnStart < 0 ? cut : turnStart
  const update = previous ? [tagged('previous-summary', previous), UPDATE] : []
  const parts = [
    end > 0 ? await summarise(span.slice(0, end), [...update, prompt], context) : previous,
    end < cut && TURN_LABEL + (await summarise(span.slice(end, cut), [TURN_PROMPT], context)),
  ]
  const summary = OPENING + parts.filter(Boolean).join('\n\n') + CLOSING + fileLists(span.slice(0, cut), listed)
  return [...chat.system, say('user', summary), ...span.slice(cut), ...chat.pending]
}

/** The index of the first message to keep. It is never a result, which has to stay with its call. */
function findCut(span: readonly ChatMessage[], keepTokens: number): number {
  let tokens = 0
  const reached = span.findLastIndex((message) => {
    tokens += estimateTokens(message)
    return tokens >= keepTokens
  })
  const cut = span.findIndex(({ role }, index) => index >= reached && role !== 'tool')
  return cut < 0 ? span.findLastIndex(({ role }) => role !== 'tool') : cut
}

/** pi cuts by a count of characters, so a tokenizer would put the cut elsewhere. */
function estimateTokens({ content, tool_calls = [] }: ChatMessage): number {
  const calls = tool_calls.map((call) => call.function.name.length + call.function.arguments.length)
  return Math.ceil((content.length + sum(calls)) / 4)
}

function summarise(part: ChatMessage[], instructions: string[], { summarize }: FunctionContext): Promise<string> {
  const shown = part.map((one) =>
    one.role === 'tool' ? { ...one, content: withoutMiddle(one.content, RESULT_CHARACTERS, 0) } : one,
  )
  const conversation = tagged('conversation', renderMessages(shown).join('').trimEnd())
  return summarize([say('system', ROLE), say('user', [conversation, ...instructions].join('\n\n'))])
}

function partSummary(message: string): [summary: string, fileLists: string] {
  const end = message.lastIndexOf(CLOSING)
  return [message.slice(OPENING.length, end), message.slice(end)]
}

function tagged(tag: string, text: string): string {
  return `<${tag}>\n${text}\n</${tag}>`
}

export const pi = definePreset<PiSettings>(compactAsPi, {
  name: 'pi',
  description: "pi's policy: a running summary with lists of files, then the newest messages.",
  follows: 'pi 1.10.0',
  parameters: { trigger: 'auto', keepTokens: 'auto' },
  prompt: PROMPT,
  wording: [
    ...[UPDATE, TURN_PROMPT, TURN_LABEL],
    ...['conversation', 'previous-summary'].flatMap((tag) => [`<${tag}>`, `</${tag}>`]),
  ],
})
