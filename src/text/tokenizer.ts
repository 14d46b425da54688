import { memoize } from '../support/collections.js'
import { Corpus, oncePerPiece, type Piece } from './corpus.js'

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
export function loadTokenizer({
  tokenizer = 'gpt-tokenizer',
  encoding = 'cl100k_base',
}: TokenizerOptions = {}): Promise<CountTokens> {
  return loaded(tokenizer)(encoding)
}

// Once for a thread: every session and every call to a model asks for it, and most of their words are the same.
const loaded = memoize((tokenizer: TokenizerOptions['tokenizer']) =>
  memoize(async (encoding: TokenizerOptions['encoding']) => wordByWord(await loadEncoder({ tokenizer, encoding }))),
)

function wordByWord(count: CountTokens): CountTokens {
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

async function loadEncoder({ tokenizer, encoding }: TokenizerOptions): Promise<CountTokens> {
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

/**
 * Whether the count of the two texts joined is sure to be the sum of their counts. In both encodings no token runs
 * from a line break into a character that is neither white space nor a slash.
 */
export function countsAddUp(first: string, second: string): boolean {
  return first.charCodeAt(first.length - 1) === 0x0a && second.charCodeAt(0) !== 0x2f && isVisibleAt(second, 0)
}

/**
 * Gives the same counts, but tokenises each line once however many texts it turns up in: a message, its turn's `qa`,
 * a request to the summarizer. Make one for each session, so that its memory goes with the session.
 */
export function rememberCounts(count: CountTokens): CountTokens {
  return countingIn(new Corpus(), count)
}

export function countingIn(corpus: Corpus, count: CountTokens): CountTokens {
  const tokensOf: (piece: Piece) => number = oncePerPiece(({ text, lines }) =>
    lines.length === 1 ? count(text) : lines.reduce((total, line) => total + tokensOf(line), 0),
  )
  return (text) => tokensOf(corpus.pieceOf(text))
}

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
