import { oneLine } from '../../text/plain-text.js'
import { cutToLength } from '../../tokens/cut-to-tokens.js'
import { type Item, isToolCall, type TurnMessage, type TurnToolCall } from '../../turns/turn.js'

const HEADING_LENGTH = 120
const LABEL_LENGTH = 40
/** The places to cut at, best first. */
const BREAKS = ['\n', '. ', '。', ', ', ' ']

/** The line above an item's excerpts, which says whose words or which call they are from. */
export function headingOf(item: Item): string {
  const source = isToolCall(item) ? item.callText : labelOf(item)
  const start = oneLine(cutToLength(source, HEADING_LENGTH))
  return `[from ${start}${source.length > HEADING_LENGTH ? '…' : ''}]\n`
}

/** The speaker or role that a message starts with. */
export function labelOf({ text }: Item): string {
  return cutToLength(text, Math.min(LABEL_LENGTH, Math.max(0, text.indexOf(':'))))
}

/** The item's text in blocks of about `tokens` each. Only white space is lost, and a call that its heading shows. */
export function cutIntoPassages(item: Item, tokens: number): string[] {
  const length = Math.max(16, Math.round((tokens * item.text.length) / item.tokens))
  const inHeading = isToolCall(item) && item.result && item.callText.length <= HEADING_LENGTH
  const passages: string[] = []
  for (let start = inHeading ? item.callText.length : 0; start < item.text.length; ) {
    const rest = item.text.length - start
    const piece = rest <= length * 1.25 ? item.text.slice(start) : upToBreak(item.text.slice(start), length)
    if (piece.trim()) passages.push(`… ${piece.trim()}\n`)
    start += piece.length
  }
  return passages
}

export function upToBreak(text: string, length: number): string {
  const most = cutToLength(text, length)
  for (const mark of BREAKS) {
    const at = most.lastIndexOf(mark)
    if (at >= length / 3) return most.slice(0, at + mark.length)
  }
  return most
}

const COMMAND = /(?:[.!:;,\n] ?|\b(?:please|and|but|so) )(?:always|never|do not|don['’]?t|avoid|only|make sure)\b/i
const RULE = /\b(?:from now on|going forward|in future|must|mustn['’]t|not allowed|under no circumstances)\b/i

/** Whether the user seems to lay down a rule here. It knows English wording only. */
export function isInstruction(item: TurnMessage | TurnToolCall, text: string): boolean {
  return !isToolCall(item) && item.role === 'user' && (COMMAND.test(text) || RULE.test(text))
}
