import { normalise } from '../text/normalise.js'
import { isToolCall } from '../turns/turn.js'
import { findValues, type Value } from './find-values.js'
import type { SessionIndex } from './session-index.js'

const DECLARATION =
  /\b(?:(?:func(?: \([^)\n]{1,60}\))?|function|def|fn|class|interface|struct|enum|trait|export const|CREATE TABLE) (\w+)|type (\w+) (?:struct|interface|=)|([A-Z]\w+) += ["'\d])/g
const CODE_BLOCK = /```[\s\S]*?(?:```|$)/g

/** What a session shows about which of its values are particular to it, and which of those matter. */
export interface OwnValues {
  /** The session's own code declares it, so it comes from no standard library. */
  isDeclared(name: string): boolean
  /** The user or the assistant spoke of it, outside code. */
  isDiscussed(value: Pick<Value, 'text'>): boolean
}

export function ownValues({ items }: SessionIndex): OwnValues {
  const declared = new Set<string | undefined>()
  const discussed = new Set<string>()
  for (const item of items) {
    for (const [, routine, type, constant] of item.text.matchAll(DECLARATION)) declared.add(routine ?? type ?? constant)
    if (isToolCall(item) || item.role === 'system') continue
    for (const { text } of findValues(proseOf(item.content))) discussed.add(normalise(text))
  }
  return { isDeclared: (name) => declared.has(name), isDiscussed: ({ text }) => discussed.has(normalise(text)) }
}

export function proseOf(content: string): string {
  return content.replace(CODE_BLOCK, '\n')
}
