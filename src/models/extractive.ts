import { SUMMARY_TOKENS, type Summarize } from '../core/summarise-turns.js'
import { memoize } from '../support/collections.js'
import { type CountTokens, splitToTokens } from '../text/tokenizer.js'
import { contentWords } from '../text/words.js'
import { splitRequest } from './summary-text.js'

/** A line or sentence that the extractive summarizer may keep. */
interface Extract {
  /** As it stands in a summary. */
  line: string
  tokens: number
  words: { id: number; weight: number }[]
  salience: number
}

const BULLET = '- '
const LONGEST_PASSAGE = 70
const SENTENCE_END = /(?<=[\p{L}\p{N})"'`]{2}[.!?])\s+|(?<=[。！？])/u
const SPEAKER = /^(?:(user|assistant|system|result)|\p{Lu}[\p{L}]{1,15}): /u
// Numbers, paths, identifiers, and capitalised words inside a sentence.
const SPECIFIC = /(?<!\S)\S*(?:\d|\w[_/.]\w|[a-z][A-Z])\S*|(?<=[\p{Ll},] )\p{Lu}\p{L}+|\p{sc=Katakana}{2,}/gu
const COMMITMENT =
  /\b(?:must|never|always|don't|do not|only|decided?|because|instead|changed?|moved|now|next|deadline|error|failed|fixed|cause)\b/i
const PROSE_WORD = /(?<![^\s(])[\p{L}'’]{2,}(?=[\s,.:;!?)]|$)|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu

/** Splits text into passages. Equal passages are the same object, whether they come from history or from a summary. */
function passageSplitter(countTokens: CountTokens): (text: string, isSummary: boolean) => Extract[] {
  let wordCount = 0
  const idOf = memoize((_word: string) => wordCount++)

  const toPassage = memoize((text: string): Extract => {
    const specific = new Set(contentWords(text.match(SPECIFIC)?.join(' ') ?? ''))
    const words = [...new Set(contentWords(text))].map((word) => ({
      id: idOf(word),
      weight: specific.has(word) ? 2 : 1,
    }))
    const line = `${BULLET}${text}\n`
    return { line, tokens: countTokens(line), words, salience: salienceOf(text) }
  })

  const fromHistory = memoize((line: string): Extract[] => {
    const [label = '', role] = SPEAKER.exec(line) ?? []
    // "I moved to Oslo" is of no use without who said it. Of the roles, only the user's is worth its tokens.
    const speaker = role && role !== 'user' ? '' : label
    const passages: Extract[] = []
    for (const sentence of line.slice(label.length).split(SENTENCE_END)) {
      const tidy = sentence
        .replace(/\s+/g, ' ')
        .replace(/^ ?[-*] /, '')
        .trim()
      if (!tidy) continue
      // Counted as it would stand in a summary, so that a short one needs no second count.
      const isShort = countTokens(`${BULLET}${speaker}${tidy}\n`) <= LONGEST_PASSAGE
      for (const part of isShort ? [tidy] : splitToTokens(tidy, LONGEST_PASSAGE, countTokens)) {
        passages.push(toPassage(speaker + part.trim()))
      }
    }
    return passages
  })

  return (text, isSummary) => {
    const passages: Extract[] = []
    for (const line of text.split('\n')) {
      if (isSummary && line.startsWith(BULLET)) passages.push(toPassage(line.slice(BULLET.length)))
      else for (const passage of fromHistory(line)) passages.push(passage)
    }
    return passages
  }
}

/** Rows of logs and tables are full of rare words, yet seldom matter; statements, above all the user's, do. */
function salienceOf(text: string): number {
  const proseShare = (text.match(PROSE_WORD)?.join('').length ?? 0) / text.replaceAll(' ', '').length
  const isQuestion = /[?？]$/.test(text)
  return (
    (0.15 + Math.min(proseShare, 0.6)) *
    (text.startsWith('user: ') ? 1.4 : 1) *
    (COMMITMENT.test(text) ? 1.25 : 1) *
    (isQuestion ? 0.6 : 1)
  )
}

/** What an earlier summary kept has already won once, and cannot be read again if it goes. */
const PRIOR_BONUS = 1.25

/**
 * A summarizer with no model: it keeps the lines and sentences that add most new information for their tokens.
 * It cannot read the prompt. It remembers its work on each line, so make one for each session.
 */
export function extractiveSummarizer(countTokens: CountTokens): Summarize {
  const split = passageSplitter(countTokens)
  const byAllowance = memoize((allowance: number) =>
    memoize((request: string) => {
      const { prior, history } = splitRequest(request)
      const kept = split(prior, true)
      const chosen = choose([...kept, ...split(history, false)], new Set(kept), allowance)
      return chosen.map(({ line }) => line).join('') || '-'
    }),
  )
  return async ({ text, maxTokens = SUMMARY_TOKENS }) => byAllowance(maxTokens)(text).trim()
}

/** Greedy weighted coverage: a word counts for less the more passages have it, and for little once it is covered. */
function choose(all: readonly Extract[], prior: ReadonlySet<Extract>, allowance: number): Extract[] {
  const passages = [...new Set(all)]
  const worth = wordWorth(passages)
  const gainOf = (passage: Extract): number => {
    let gain = 0
    for (const { id, weight } of passage.words) gain += weight * (worth[id] ?? 0)
    // The constant keeps fragments from winning on brevity alone.
    return (gain * passage.salience * (prior.has(passage) ? PRIOR_BONUS : 1)) / (passage.tokens + 8)
  }

  const queue = passages.map((passage) => ({ passage, gain: gainOf(passage) })).sort((a, b) => a.gain - b.gain)
  const chosen = new Set<Extract>()
  let room = allowance
  for (let best = queue.pop(); best; best = queue.pop()) {
    if (best.passage.tokens > room) continue
    // Gains only fall, so a stale one is put right when it reaches the top.
    const gain = gainOf(best.passage)
    if (gain < 0.9 * (queue.at(-1)?.gain ?? 0)) {
      queue.splice(queue.findLastIndex((other) => other.gain <= gain) + 1, 0, { passage: best.passage, gain })
      continue
    }
    chosen.add(best.passage)
    room -= best.passage.tokens
    for (const { id } of best.passage.words) worth[id] = (worth[id] ?? 0) * 0.3
  }
  return passages.filter((passage) => chosen.has(passage))
}

function wordWorth(passages: readonly Extract[]): Float64Array {
  let size = 0
  for (const { words } of passages) for (const { id } of words) size = Math.max(size, id + 1)
  const counts = new Float64Array(size)
  for (const { words } of passages) for (const { id } of words) counts[id] = (counts[id] ?? 0) + 1
  return counts.map((count) => count && Math.log(1 + passages.length / count))
}
