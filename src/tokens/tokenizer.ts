import { memoize } from '../support/collections.js'

export const TOKENIZERS = ['gpt-tokenizer', 'js-tiktoken'] as const
export const ENCODINGS = ['cl100k_base', 'o200k_base'] as const

export type CountTokens = (text: string) => number

export interface TokenizerOptions {
  tokenizer?: (typeof TOKENIZERS)[number]
  encoding?: (typeof ENCODINGS)[number]
}

// Byte-pair encoding is quadratic in the length of an unbroken run, so runs longer than any word are counted in pieces.
const PIECE = /[\p{L}\p{M}]{512}|[^\s\p{L}\p{N}]{512}|\s{512}/gu
const MOST_WORDS_KEPT = 100_000

/** Loads a tokenizer. Special tokens such as `<|endoftext|>` count as the ordinary text that they are in a session. */
export async function loadTokenizer(options: TokenizerOptions = {}): Promise<CountTokens> {
  const count = await loadEncoder(options)
  const remembered = memoize(count, MOST_WORDS_KEPT)
  const countWord = (word: string): number => (word.length < 512 ? remembered(word) : countInPieces(word, count))
  // In both encodings no token runs from a visible character into a space, and most words have been seen before.
  return (text) => {
    let total = 0
    let start = 0
    for (let end = text.indexOf(' ', 1); end > 0; end = text.indexOf(' ', end + 1)) {
      if (!isVisibleAt(text, end - 1)) continue
      total += countWord(text.slice(start, end))
      start = end
    }
    return total + countWord(text.slice(start))
  }
}

function isVisibleAt(text: string, at: number): boolean {
  const code = text.charCodeAt(at)
  return code <= 0xa0 ? code > 0x20 && code < 0x7f : /\S/.test(text.charAt(at))
}

async function loadEncoder({
  tokenizer = 'gpt-tokenizer',
  encoding = 'cl100k_base',
}: TokenizerOptions): Promise<CountTokens> {
  if (tokenizer === 'js-tiktoken') {
    const { Tiktoken } = await import('js-tiktoken/lite')
    const ranks = await (encoding === 'o200k_base'
      ? import('js-tiktoken/ranks/o200k_base')
      : import('js-tiktoken/ranks/cl100k_base'))
    const encoder = new Tiktoken(ranks.default)
    return (text) => encoder.encode(text, [], []).length
  }
  const { countTokens } = await (encoding === 'o200k_base'
    ? import('gpt-tokenizer/encoding/o200k_base')
    : import('gpt-tokenizer/encoding/cl100k_base'))
  const asText = { disallowedSpecial: new Set<string>() }
  return (text) => countTokens(text, asText)
}

function countInPieces(text: string, count: CountTokens): number {
  let total = 0
  let start = 0
  let last = { piece: '', tokens: 0 }
  for (const { index, 0: run } of text.matchAll(PIECE)) {
    const piece = text.slice(start, index + run.length)
    if (piece !== last.piece) last = { piece, tokens: count(piece) }
    total += last.tokens
    start = index + run.length
  }
  return total + count(text.slice(start))
}
