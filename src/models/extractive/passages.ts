import { memoize } from '../../support/collections.js'
import { contentWords } from '../../text/content-words.js'
import { splitToTokens } from '../../tokens/cut-to-tokens.js'
import type { CountTokens } from '../../tokens/tokenizer.js'

/** A line or sentence that the extractive summarizer may keep. */
export interface Passage {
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
export function passageSplitter(countTokens: CountTokens): (text: string, isSummary: boolean) => Passage[] {
  let wordCount = 0
  const idOf = memoize((_word: string) => wordCount++)

  const toPassage = memoize((text: string): Passage => {
    const specific = new Set(contentWords(text.match(SPECIFIC)?.join(' ') ?? ''))
    const words = [...new Set(contentWords(text))].map((word) => ({
      id: idOf(word),
      weight: specific.has(word) ? 2 : 1,
    }))
    const line = `${BULLET}${text}\n`
    return { line, tokens: countTokens(line), words, salience: salienceOf(text) }
  })

  const fromHistory = memoize((line: string): Passage[] => {
    const [label = '', role] = SPEAKER.exec(line) ?? []
    // "I moved to Oslo" is of no use without who said it. Of the roles, only the user's is worth its tokens.
    const speaker = role && role !== 'user' ? '' : label
    const passages: Passage[] = []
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
    const passages: Passage[] = []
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
