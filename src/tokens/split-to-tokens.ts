import { cutToLength } from './cut-to-tokens.js'
import type { CountTokens } from './tokenizer.js'

/** Cuts a text into pieces of at most `limit` tokens, at a line's or a word's end where it can. Nothing is lost. */
export function splitToTokens(text: string, limit: number, countTokens: CountTokens): string[] {
  if (text.length < 4 || countTokens(text) <= limit) return [text]
  const half = cutToLength(text, text.length >> 1)
  const afterBreak = [half.lastIndexOf('\n'), half.lastIndexOf(' ')].find((at) => at > half.length / 2)
  const middle = afterBreak === undefined ? half.length : afterBreak + 1
  return [text.slice(0, middle), text.slice(middle)].flatMap((part) => splitToTokens(part, limit, countTokens))
}
