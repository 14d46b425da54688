import type { CountTokens } from './tokenizer.js'

/** A start of the text that fits `limit` tokens, and comes within a few percent of it. */
export function cutToTokens(text: string, limit: number, countTokens: CountTokens): string {
  let kept = text
  for (let tokens = countTokens(kept); tokens > limit && kept; tokens = countTokens(kept)) {
    kept = cutToLength(kept, Math.floor((kept.length * Math.max(0, limit) * 0.99) / tokens))
  }
  return kept
}

/** Never ends on half of a surrogate pair, which services reject. */
export function cutToLength(text: string, length: number): string {
  const last = text.charCodeAt(length - 1)
  return text.slice(0, last >= 0xd800 && last <= 0xdbff ? length - 1 : length)
}

/** Cuts a text into pieces of at most `limit` tokens, at a line's or a word's end where it can. Nothing is lost. */
export function splitToTokens(text: string, limit: number, countTokens: CountTokens): string[] {
  if (text.length < 4 || countTokens(text) <= limit) return [text]
  const half = cutToLength(text, text.length >> 1)
  const afterBreak = [half.lastIndexOf('\n'), half.lastIndexOf(' ')].find((at) => at > half.length / 2)
  const middle = afterBreak === undefined ? half.length : afterBreak + 1
  return [text.slice(0, middle), text.slice(middle)].flatMap((part) => splitToTokens(part, limit, countTokens))
}
