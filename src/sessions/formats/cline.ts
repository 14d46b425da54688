// Cline and its forks send tool output and notices as `user`, and put all that a person says in tags.
import { blocksOf, isResult, resultTextOf, textOf } from '../../messages/content.js'
import type { Fields } from '../../support/fields.js'
import { NEXT_MESSAGE, splitTagged } from './user-text.js'

const PERSON = /^<(task|feedback|answer|user_message)>/gm
const RESULT_HEADER = /^\[(\w+)[^\n]*\] Result:/
const TALKING_TOOL = /^(ask_followup_question|attempt_completion|plan_mode_respon(d|se)|new_task|condense)$/
/** The line before a person's words that follow a tool's output. */
const LEAD_IN = /(The user [^\n]*feedback|New (instructions|message))[^\n]*\n$/
const LONGEST_LEAD_IN = 300

/** Gives the harness's text the role `system`. Other conversations are left as they are. */
export function withClineRoles(messages: readonly Fields[]): readonly Fields[] {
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
