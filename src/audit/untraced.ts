// No wording marks every instruction, so any message that the user typed is looked for, by a strict count of words.
import { passagesOf } from '../details/passages.js'
import { introducesPaste, isHarnessText, splitAtDocument, typedText } from '../details/typed-text.js'
import { addToGroup, largest, sum, unique } from '../support/collections.js'
import { contentWords, searchTerms } from '../text/words.js'
import { isToolCall, type TurnMessage } from '../turns/turn.js'
import { type Cut, type HistoryItem, isFromUser } from './history.js'

/** A shorter sentence says nothing by itself. */
const FEWEST_WORDS = 3
/** A line with more than this share of a sentence's weight is a trace of its whole message. */
const MOST_SHARED = 0.25
/** More words than this on one line are a paraphrase, however long the sentence is. */
const MOST_TOGETHER = 3
/** A short context does not show which words are common, so it counts as this long. */
const FEWEST_LINES = 100
const BEFORE_A_COLON = /^.*?(?=:\s)/m

/** Gives a sentence of a message, if the context has no trace of that message. */
export function untracedFinder({ context, past }: Cut): (message: TurnMessage) => string | undefined {
  const lines = context.flatMap((text) => text.split('\n')).filter((line) => line.trim() !== '')
  const linesByWord = new Map<string, number[]>()
  for (const [index, line] of lines.entries())
    for (const word of new Set(searchTerms(line))) addToGroup(linesByWord, word, index)
  const linesWith = (word: string): number[] => linesByWord.get(word) ?? []
  const rarity = (word: string): number =>
    Math.log((Math.max(lines.length, FEWEST_LINES) + 1) / (linesWith(word).length + 1))

  /** The most that any one line has of the words. */
  function onOneLine(words: readonly string[], weigh: (word: string) => number): number {
    const totals = new Map<number, number>()
    for (const word of words)
      for (const line of linesWith(word)) totals.set(line, (totals.get(line) ?? 0) + weigh(word))
    return Math.max(0, largest([...totals.values()]))
  }

  return (message) => {
    const sentences = typedSentences(message.content)
      .map((text) => ({ text, words: unique(contentWords(text)) }))
      .filter(({ words }) => words.length >= FEWEST_WORDS)
    if (sentences.some(({ words }) => onOneLine(words, rarity) > MOST_SHARED * sum(words.map(rarity)))) return undefined
    return sentences.find(({ words }) => {
      const together = onOneLine(words, () => 1)
      if (together > MOST_TOGETHER) return false
      // A paraphrase drops the user's chatter, but keeps the words that the agent took up.
      return together <= 1 || replyWords(message, past).some((word) => words.includes(word) && !linesByWord.has(word))
    })?.text
  }
}

/** None for a plan or a paste, which no summary repeats, or for a form's answers, which open with the agent's question. */
function typedSentences(content: string): string[] {
  const [typed, document] = splitAtDocument(content)
  const hasPaste = introducesPaste(BEFORE_A_COLON.exec(typed)?.[0] ?? '')
  if (document || hasPaste || isHarnessText(content) || content.startsWith('"')) return []
  const sentences = passagesOf(typedText(typed)).flatMap((passage) => passage.sentences)
  return sentences.flatMap(({ text, isQuoted }) => (isQuoted ? [] : text))
}

function replyWords({ position }: TurnMessage, past: readonly HistoryItem[]): string[] {
  const later = past.slice(position + 1)
  const end = later.findIndex(isFromUser)
  const reply = end < 0 ? later : later.slice(0, end)
  return reply.flatMap((item) => (!isToolCall(item) && item.role === 'assistant' ? contentWords(item.content) : []))
}
