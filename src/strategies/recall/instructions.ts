import { isToolCall } from '../../turns/turn.js'
import type { Passage } from './catalogue.js'

const COMMAND = /(?:[.!:;,\n] ?|\b(?:please|and|but|so) )(?:always|never|do not|don['’]?t|avoid|only|make sure)\b/i
const RULE = /\b(?:from now on|going forward|in future|must|mustn['’]t|not allowed|under no circumstances)\b/i

/** Whether the user seems to lay down a rule here. It knows English wording only. */
export function isInstruction({ entry: { item }, text }: Passage): boolean {
  return !isToolCall(item) && item.role === 'user' && (COMMAND.test(text) || RULE.test(text))
}
