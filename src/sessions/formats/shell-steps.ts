// Without function calling, mini-swe-agent's model writes a command in its reply, and the output comes back as `user`.
import { textOf } from '../../messages/content.js'
import { type Fields, fieldsOf, listOf } from '../../support/fields.js'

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
export function withShellSteps(messages: readonly Fields[]): readonly Fields[] {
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
