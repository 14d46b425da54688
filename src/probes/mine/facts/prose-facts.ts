import { contentWords } from '../../../text/content-words.js'
import type { TurnMessage } from '../../../turns/turn.js'
import { findValues, type Value } from '../find-values.js'
import { isTyped, type OwnValues, proseOf } from '../own-values.js'
import type { Fact } from './fact.js'
import { type Asked, askAboutCode, askAboutValue } from './phrase-question.js'

const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc|Dr|Mrs?|Ms)\.)\s+|(?<=[。！？])|\n|; /
const LIST_MARK = /^\s*(?:[-*•>]|\d+[.)])\s+|\p{Extended_Pictographic}|\p{Emoji_Modifier}|\u200D|\uFE0F/gu
const LINE_NUMBER = /^Lines? [\d-]+ (?:in|of) | (?:on|at) lines? [\d-]+| \(lines? [\d-]+\)/g
/** Questions, narration of the next step, thinking aloud, tables, headings and pasted code state nothing that lasts. */
const NO_STATEMENT =
  /[?？:]$|^[#|/$]|[{}|<>=→]|\b(?:lines?|step) \d|\b(?:let me|let's|i'll|i will|i need to|i see|e\.g|for example|can you|could|have a look)\b|^(?:now|if|wait|hmm|actually|maybe|so)\b/i
/** What makes a figure of the assistant's more than a passing observation. */
const LASTING =
  /[$€£¥]|\b(?:limit|cap|max(?:imum)?|min(?:imum)?|timeout|deadline|budget|port|default|threshold|costs?|price|fee|refund|due|must|needs?|requires?|up to|at (?:most|least)|expires?|closes?|booked|agreed|raising|lowering|set to)\b/i
/** What makes a mention of code a diagnosis or a change. */
const FINDING =
  /\b(?:because|caus(?:e[sd]?|ing)|issue is|problem is|bug|missing|prevent(?:s|ing)|blocks|isn't|doesn't|instead of|renamed|replaced|moved|removed|delegates|depends on|fails|errors? in|conflicts? in)\b/i
const LONGEST_SENTENCE = 200

/** What a person or the assistant said of a value, each with the question that asks for it. */
export function proseFacts(item: TurnMessage, own: OwnValues): Fact[] {
  const typed = isTyped(item)
  const speaker = item.role === 'user' ? 'the user' : 'the assistant'

  const ask = (sentence: string, value: Value, alone: boolean): Asked | undefined => {
    const { kind, text, start, end } = value
    const around = { before: sentence.slice(0, start), after: sentence.slice(end).replace(/^\(\)/, '') }
    if (kind !== 'name' && kind !== 'file' && kind !== 'module') {
      const lasts = typed ? isProse(sentence) : kind !== 'person' && LASTING.test(sentence)
      return alone && lasts && text.length > 1 ? askAboutValue(kind, around, speaker) : undefined
    }
    const described = isOwnCode(value, own) ? askAboutCode(kind, around, speaker) : undefined
    if (described) return described
    // Hyphenated words outside backticks are English.
    if (/^[a-z-]+$/.test(text) && !item.content.includes(`\`${text}`)) return undefined
    const matters = isProse(sentence) && (typed || FINDING.test(sentence))
    return alone && matters ? askAboutValue(kind, around, speaker) : undefined
  }

  return sentencesOf(item.content).flatMap((sentence) =>
    findValues(sentence).flatMap((value, _, values) => {
      const alone = values.every((other) => other === value || other.kind !== value.kind)
      const asked = ask(sentence, value, alone)
      if (!asked || contentWords(asked.subject).length === 0) return []
      return [{ ...asked, item, value: value.text, sort: value.kind, worth: typed ? 3 : 1 }]
    }),
  )
}

function sentencesOf(content: string): string[] {
  return proseOf(content)
    .split(SENTENCE_END)
    .filter((line) => line.length <= LONGEST_SENTENCE)
    .map((line) =>
      line
        .replace(LIST_MARK, '')
        .replace(LINE_NUMBER, '')
        .replace(/\*\*|`/g, '')
        .trim()
        .replace(/[.!。]+$/, ''),
    )
    .filter((sentence) => !NO_STATEMENT.test(sentence) && sentence.split('(').length === sentence.split(')').length)
}

function isOwnCode({ kind, text }: Value, own: OwnValues): boolean {
  return kind !== 'name' || own.isDeclared(text) || /^[A-Z]+(?:_[A-Z]+)+$/.test(text)
}

/** Tells a sentence from a line of a log or of code. */
function isProse(sentence: string): boolean {
  if (/\p{sc=Han}/u.test(sentence)) return true
  const tokens = sentence.split(/\s+/)
  const plain = tokens.filter((token) => /^\p{L}[\p{Ll}']*,?$/u.test(token))
  return plain.length >= 3 && plain.length >= 0.65 * tokens.length && !/^\d/.test(sentence)
}
