import { normalise } from '../../text/normalise.js'
import { isToolCall } from '../../turns/turn.js'
import type { SessionIndex, SessionItem } from '../session-index.js'
import { findValues, type Value } from './find-values.js'

const DECLARATION =
  /\b(?:(?:func(?: \([^)\n]{1,60}\))?|function|defp?|defmodule|fn|fun|class|interface|struct|enum|trait|export const|private(?: async)?|public(?: async)?|async(?! function)|CREATE TABLE) (?!class |function |static )(\w+)|type (\w+) (?:struct|interface|=)|([A-Z]\w+) += ["'\d])/g
const LOCAL_IMPORT = /\bimport (?:type )?\{([\w\s,]{1,300})\} from ["'][.~]/g
const MOST_TYPED_LINES = 10
const CODE_BLOCK = /```[\s\S]*?(?:```|$)/g

/** What a session shows about which of its values are particular to it, and which of those matter. */
export interface OwnValues {
  /** The session's own code declares or locally imports it, so it comes from no standard library. */
  isDeclared(name: string): boolean
  /** Its first declaration is one that the agent wrote. */
  isMadeHere(name: string): boolean
  /** The user or the assistant spoke of it, outside code. */
  isDiscussed(value: Pick<Value, 'text'>): boolean
}

export function ownValues({ items }: SessionIndex): OwnValues {
  const declared = new Map<string | undefined, { byAgent: boolean }>()
  const discussed = new Set<string>()
  for (const item of items) {
    for (const { 1: routine, 2: type, 3: constant, index } of item.text.matchAll(DECLARATION)) {
      const name = routine ?? type ?? constant
      if (!declared.has(name)) declared.set(name, { byAgent: isToolCall(item) && index < item.callText.length })
    }
    for (const [, names = ''] of item.text.matchAll(LOCAL_IMPORT)) {
      for (const name of names.split(/\W+/)) if (!declared.has(name)) declared.set(name, { byAgent: false })
    }
    if (isToolCall(item) || item.role === 'system') continue
    for (const { text } of findValues(proseOf(item.content))) discussed.add(normalise(text))
  }
  return {
    isDeclared: (name) => declared.has(name),
    isMadeHere: (name) => declared.get(name)?.byAgent ?? false,
    isDiscussed: ({ text }) => discussed.has(normalise(text)),
  }
}

export function proseOf(content: string): string {
  return content.replace(CODE_BLOCK, '\n')
}

/** Whether a person wrote it. A message of many lines is mostly pasted. */
export function isTyped(item: SessionItem): boolean {
  return !isToolCall(item) && item.role === 'user' && item.content.split('\n').length <= MOST_TYPED_LINES
}
