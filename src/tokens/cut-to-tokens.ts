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
