import { memoize } from '../../support/collections.js'
import { oneLine } from '../../text/plain-text.js'
import { type CountTokens, cutToLength } from '../../text/tokenizer.js'
import { type Item, isToolCall, type TurnMessage, type TurnToolCall } from '../../turns/turn.js'

export interface CountedText {
  readonly text: string
  readonly tokens: number
}

interface Cut {
  /** Says whose words or which call the parts are from. */
  readonly heading: CountedText
  /** A query that matches the heading finds the first part. */
  readonly isHeadingSearched: boolean
  readonly parts: readonly (CountedText & { isCode?: boolean })[]
}

/** Gives nothing for an item that stays in one piece. */
export type Cutter = (item: TurnMessage | TurnToolCall, countTokens: CountTokens) => Cut | undefined

const HEADING_LENGTH = 120
const LABEL_LENGTH = 40
/** The places to cut at, best first. */
const BREAKS = ['\n', '. ', '。', ', ', ' ']

/** Cuts large items into blocks. Equal sizes give the same function, so that strategies can share an index. */
export const intoBlocks = memoize((passageTokens: number) =>
  memoize(
    (wholeMessageTokens: number): Cutter =>
      (item, countTokens) => {
        if (item.tokens <= (isToolCall(item) ? 1.5 * passageTokens : wholeMessageTokens)) return undefined
        const counted = (text: string): CountedText => ({ text, tokens: countTokens(text) })
        const parts = blocksOf(item, passageTokens).map(counted)
        return parts.length > 0 ? { heading: counted(headingOf(item)), isHeadingSearched: true, parts } : undefined
      },
  ),
)

function headingOf(item: Item): string {
  const source = isToolCall(item) ? item.callText : labelOf(item)
  const start = oneLine(cutToLength(source, HEADING_LENGTH))
  return `[from ${start}${source.length > HEADING_LENGTH ? '…' : ''}]\n`
}

/** The speaker or role that a message starts with. */
export function labelOf({ text }: Item): string {
  return cutToLength(text, Math.min(LABEL_LENGTH, Math.max(0, text.indexOf(':'))))
}

/** The item's text in blocks of about `tokens` each. Only white space is lost, and a call that its heading shows. */
function blocksOf(item: Item, tokens: number): string[] {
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

/** A start of the text of at most `length`, which ends at the best break that it has. */
export function upToBreak(text: string, length: number): string {
  const most = cutToLength(text, length)
  for (const mark of BREAKS) {
    const at = most.lastIndexOf(mark)
    if (at >= length / 3) return most.slice(0, at + mark.length)
  }
  return most
}
