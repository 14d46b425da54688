import { cutToLength } from '../../text/tokenizer.js'
import { isToolCall, renderArgs, type TurnMessage, type TurnToolCall } from '../../turns/turn.js'
import { type Cutter, labelOf, upToBreak } from '../recall/passages.js'
import { isQuotation, lineStart } from './quotation.js'

/** A stretch of an item's words, on one line. */
interface Stretch {
  text: string
  /** Code or output, as against sentences. */
  isCode: boolean
}

/** An excerpt is whole sentences, or whole lines of code or output, until it has so many tokens. */
const LEAST_TOKENS = 20
/** Only a sentence or a line longer than this is cut within. */
const MOST_TOKENS = 90
/** In characters. Arguments beyond it are quoted like output. */
const LONGEST_SOURCE = 140
const FENCE = /^[ \t]*```.*$/m
const AFTER_SENTENCE = /(?<=\n)|(?<=[^\d\s][.!?]|\d\d[.!?])(?<!\b(?:e\.g|i\.e|vs|etc|Dr|Mrs?|Ms)\.)(?= )|(?<=[。！？])/
const AFTER_LINE = /(?<=\n)/
const HEADING = /^#{1,6} +(.*?):?$/gm
const BOLD = /(?<![\w*/])\*\*(?=[^\s/*])([^*\n]+)\*\*/g
const LEADS_ON = /:\s*$/
const RULING = /([-=─━_*#.~])\1{3,}/g

/** Cuts every item into excerpts that can be quoted on one line. */
export const intoExcerpts: Cutter = (item, countTokens) => {
  const source = sourceOf(item)
  // What a search brought back is in the index already.
  const found = isToolCall(item) && isQuotation(item.result ?? '') ? [] : excerptsOf(item)
  const stretches = found.length === 0 && isToolCall(item) ? [{ text: '', isCode: true }] : found
  // With a share of the marks that stand for gaps.
  const gap = stretches.length > 1 ? 0.5 : 0
  return {
    heading: { text: source, tokens: countTokens(lineStart(item, source)) + 1 },
    isHeadingSearched: isToolCall(item),
    parts: stretches.map(({ text, isCode }) => ({ text, isCode, tokens: countTokens(` ${text}`) + gap })),
  }
}

/** Whose words these are, or which call they come from. */
export function sourceOf(item: TurnMessage | TurnToolCall): string {
  if (!isToolCall(item)) return oneLine(labelOf(item))
  const { short, long } = splitArgs(item)
  const args = long.length > 0 ? [...short, '…'] : short
  return oneLine(`tool ${cutToLength(item.tool, LONGEST_SOURCE)}(${args.join(', ')})`)
}

/** All of the item's words that its source does not show, less white space and Markdown's emphasis. */
function excerptsOf(item: TurnMessage | TurnToolCall): Stretch[] {
  const charactersPerToken = item.text.length / item.tokens
  const most = Math.max(16, Math.round(MOST_TOKENS * charactersPerToken))
  const excerpts: Stretch[] = []
  for (const { text, isCode } of stretchesOf(item)) {
    let open = ''
    const close = (): void => {
      const line = oneLine(open)
      if (line) excerpts.push({ text: line, isCode })
      open = ''
    }
    for (const unit of text.replace(RULING, '$1$1$1').split(isCode ? AFTER_LINE : AFTER_SENTENCE)) {
      for (const piece of inPieces(unit, most)) {
        if (open.length + piece.length > most) close()
        open += piece
        if (open.length >= LEAST_TOKENS * charactersPerToken && !LEADS_ON.test(open)) close()
      }
    }
    close()
  }
  return excerpts
}

/** Without any character that a reader could take for a line break. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, ' ').trim()
}

function stretchesOf(item: TurnMessage | TurnToolCall): Stretch[] {
  if (isToolCall(item)) {
    const { long } = splitArgs(item)
    const result = long.length > 0 && item.result ? item.text.slice(item.callText.length) : (item.result ?? '')
    return [...long, result].map((text) => ({ text, isCode: true }))
  }
  const parts = item.text
    .slice(labelOf(item).length + 1)
    .trimStart()
    .split(FENCE)
  return parts.map((text, at) =>
    at % 2 === 1 ? { text, isCode: true } : { text: text.replace(BOLD, '$1').replace(HEADING, '$1:'), isCode: false },
  )
}

function splitArgs({ args }: TurnToolCall): { short: string[]; long: string[] } {
  const isNamed = typeof args === 'object' && args !== null && !Array.isArray(args)
  const all = isNamed ? Object.entries(args).map(([key, value]) => renderArgs({ [key]: value })) : [renderArgs(args)]
  const [short, long]: [string[], string[]] = [[], []]
  let length = 0
  for (const text of all) {
    const fits = length + text.length <= LONGEST_SOURCE && !text.includes('\n')
    if (fits) length += text.length
    ;(fits ? short : long).push(text)
  }
  return { short, long }
}

function* inPieces(text: string, most: number): Generator<string> {
  let start = 0
  while (text.length - start > most) {
    const piece = upToBreak(text.slice(start), most)
    yield piece
    start += piece.length
  }
  yield text.slice(start)
}
