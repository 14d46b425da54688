import { blocksOf, isResult, resultTextOf, textOf } from '../../messages/content.js'
import { type Fields, fieldsOf, listOf } from '../../support/fields.js'
import { NEXT_MESSAGE, splitTagged } from './user-text.js'

/** Some agents send tool output as `user`, which shows only in the conversation as a whole. */
export function withHarnessRoles(messages: readonly Fields[]): readonly Fields[] {
  return withClineRoles(withShellSteps(messages.flatMap(itemsOf)))
}

/** A whole reply of the Responses API holds its items in `output`. */
function itemsOf(record: Fields): Fields[] {
  return record.object === 'response' && Array.isArray(record.output) ? record.output.map(fieldsOf) : [record]
}

// Without function calling, mini-swe-agent's model writes a command in its reply, and the output comes back as `user`.

/** What stands before and after a command. */
const FENCES = [
  [/```(?:mswea_bash_command|bash|sh)[ \t]*\r?\n/, '\n```'],
  [/<mswea_bash_command>/, '</mswea_bash_command>'],
] as const
const OUTPUT = /^\s*(<returncode>-?\d|<exception>[\s\S]*<returncode>|\{\s*"returncode":|The last command <command>)/
const FORMAT_ERROR = /^\s*(Format error:|Tool call error:|Please always provide EXACTLY ONE action)/

export function hasShellSteps(messages: readonly Fields[]): boolean {
  return messages.some(
    (message, index) => (followsReply(messages, index) && isOutput(message)) || isFormatError(message.extra),
  )
}

/** Makes calls and results of such steps. Other conversations are left as they are. */
function withShellSteps(messages: readonly Fields[]): readonly Fields[] {
  if (!hasShellSteps(messages)) return messages
  const isOutputAt = (index: number): boolean => followsReply(messages, index) && isOutput(messages[index])
  return messages.map((message, index) => {
    if (message.role === 'assistant') return isOutputAt(index + 1) ? withCommandAsCall(message) : message
    if (isOutputAt(index)) return { ...message, role: 'tool', name: undefined }
    const isNotice =
      message.role === 'user' && (isFormatError(message.extra) || FORMAT_ERROR.test(textOf(message.content)))
    return isNotice ? { ...message, role: 'system' } : message
  })
}

export function withCommandAsCall(reply: Fields): Fields {
  if (listOf(reply.tool_calls).length > 0) return reply
  const text = textOf(reply.content)
  for (const [before, after] of FENCES) {
    const opening = before.exec(text)
    const end = opening ? text.indexOf(after, opening.index + opening[0].length) : -1
    if (!opening || end < 0) continue
    const command = text.slice(opening.index + opening[0].length, end).trim()
    const content = (text.slice(0, opening.index) + text.slice(end + after.length)).trim()
    return { ...reply, content, tool_calls: [{ name: 'shell', args: { command } }] }
  }
  return reply
}

function followsReply(messages: readonly Fields[], index: number): boolean {
  return messages[index - 1]?.role === 'assistant'
}

function isOutput(message: Fields | undefined): boolean {
  return message?.role === 'user' && ('returncode' in fieldsOf(message.extra) || OUTPUT.test(textOf(message.content)))
}

function isFormatError(extra: unknown): boolean {
  return fieldsOf(extra).interrupt_type === 'FormatError'
}

// Cline and its forks send tool output and notices as `user`, and put all that a person says in tags.

const PERSON = /^<(task|feedback|answer|user_message)>/gm
const RESULT_HEADER = /^\[(\w+)[^\n]*\] Result:/
const TALKING_TOOL = /^(ask_followup_question|attempt_completion|plan_mode_respon(d|se)|new_task|condense)$/
/** The line before a person's words that follow a tool's output. */
const LEAD_IN = /(The user [^\n]*feedback|New (instructions|message))[^\n]*\n$/
const LONGEST_LEAD_IN = 300

/** Gives the harness's text the role `system`. Other conversations are left as they are. */
function withClineRoles(messages: readonly Fields[]): readonly Fields[] {
  const texts = messages.flatMap(({ role, content }) => (role === 'user' ? textOf(content) : []))
  const isCline =
    texts.some((text) => /^<environment_details>/m.test(text)) && texts.some((text) => text.search(PERSON) >= 0)
  return isCline
    ? messages.flatMap((message) => (message.role === 'user' ? splitMessage(message) : [message]))
    : messages
}

function splitMessage(message: Fields): Fields[] {
  const split: { role: string; content: unknown[] }[] = []
  const add = (role: string, block: unknown): void => {
    if (split.at(-1)?.role !== role) split.push({ ...message, role, content: [] })
    split.at(-1)?.content.push(block)
  }
  // The header can be a block of its own, before the output.
  let tool: string | undefined
  for (const block of blocksOf(message.content)) {
    const text = isResult(block) ? resultTextOf(block.content) : textOf(block)
    tool = RESULT_HEADER.exec(text)?.[1] ?? tool
    // A file that was read may hold the same tags.
    const isPersons = (index: number): boolean =>
      LEAD_IN.test(text.slice(Math.max(0, index - LONGEST_LEAD_IN), index)) ||
      (tool === undefined ? index === 0 : TALKING_TOOL.test(tool))
    const said = splitTagged(text, PERSON, isPersons)
    if (isResult(block)) {
      const rest = said.map(({ from, text }) => (from === 'user' ? NEXT_MESSAGE : text))
      add('system', { ...block, content: rest.join('\n') })
      for (const { from, text } of said) if (from === 'user') add(from, text)
      tool = undefined
    } else if (block.type === 'image') add(split.at(-1)?.role ?? 'user', block)
    else for (const { from, text } of said) add(from, text)
  }
  return split
}
