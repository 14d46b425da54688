import { contentWords } from '../../text/words.js'
import type { TurnMessage } from '../../turns/turn.js'
import type { SessionItem } from '../session-index.js'
import { findValues, isTyped, type OwnValues, proseOf, type Value, type ValueKind } from './find-values.js'

/** A place where the session ties a value to a subject. */
export interface Fact {
  item: SessionItem
  value: string
  /** The words that say what the value is, and from which the cues are taken. */
  subject: string
  question: string
  /** The question reads as a person would ask it, and not as a sentence with a hole. */
  natural?: boolean
  /** Facts of one sort and subject compete: the newest is right, and the others are stale. */
  sort: string
  /** Higher is better. */
  worth: number
}

type Wording = Pick<Fact, 'subject' | 'question' | 'natural'>

/** A sentence without its value. */
interface Around {
  before: string
  after: string
}

const ASKED_AS: Partial<Record<ValueKind, string>> = {
  address: 'which address',
  file: 'which file',
  module: 'which package or route',
  name: 'which identifier',
  command: 'which command',
  date: 'what date',
  time: 'what time',
  version: 'which version',
  amount: 'how much',
  person: 'which name',
  id: 'which id',
}
/** With fewer content words than this, a sentence leans on its neighbours for its subject. */
const FEWEST_WORDS = 4

const IS_VALUE = /^(?:the|our|my) ([a-z][a-z' -]{3,50}?) (?:is|are) (?:now )?$/i
const SORT_OF_CODE = /^ (?:function|method|helper|hook|module|class|file|route)\b/
const DESCRIBED = /^(?: \([^)]*\))?(?::| [-–—]) (.+)$/
const ACTS = /^ (?:(?:now|only|already|always|never) )?(?!is |was |has |does )[a-z]+s (?!are |were |in )/
const MADE = /^(?:I(?:'ve)? )?(?:added|created|extracted|introduced|wrote|implemented) (?:an? |the )?(?:new )?$/i
const PURPOSE = /^((?: [a-z]+){0,2}?) (?:to|that|which|for) /
const ASIDE = /[:;(]| [-–—] /
const POINTS_BACK = /\b(?:this|that|these|those|selected)\b/i
const LOCATED = /^[\w' -]+ (?:is|are|lives?|defined|stored|saved|written) (?:in|at|to) $/

/** Asks for a file or a name, where the sentence says what it is for. A passing mention gets no question. */
function askAboutCode(kind: ValueKind, { before, after }: Around, speaker: string): Wording | undefined {
  const subject = `${before} ${after}`
  const which = kind === 'name' ? 'which piece of code' : ASKED_AS[kind]
  if (contentWords(subject).length < FEWEST_WORDS) return undefined

  const opens = /^(?:The )?$/.test(before)
  const deed = after.replace(SORT_OF_CODE, '')
  const description = opens ? DESCRIBED.exec(deed)?.[1] : undefined
  if (description) return { subject: description, question: `Of ${which} did ${speaker} say "${description}"?` }
  if (opens && ACTS.test(deed))
    return { subject, question: `According to ${speaker}, ${which}${deed}?`, natural: !ASIDE.test(deed) }
  if (MADE.test(before) && PURPOSE.test(after)) {
    const noun = PURPOSE.exec(after)?.[1] ? '' : kind === 'file' ? ' file' : ' code'
    return { subject: after, question: `What is the name of the new${noun}${after}?`, natural: !ASIDE.test(after) }
  }
  if (after === '' && LOCATED.test(before)) {
    return { subject, question: `According to ${speaker}, ${startLower(before)}${which}?` }
  }
  return undefined
}

/** Asks for a figure, a date, an id or the like, in the words of its sentence. */
function askAboutValue(kind: ValueKind, { before, after }: Around, speaker: string): Wording | undefined {
  // Part of a longer token, an aside in brackets, or a quotation.
  if (/[!-~]$|\([^)]*$/.test(before) || /^(?:[!-+\--9;-~]|:\S)/.test(after) || before.split(/["“”]/).length % 2 === 0) {
    return undefined
  }
  // A line, a page or a ticket that only the moment explains.
  if (kind === 'number' && /\b(?:in|on) $/.test(before)) return undefined
  const named = after === '' ? IS_VALUE.exec(before)?.[1] : undefined
  if (named)
    return {
      subject: named,
      question: `What did ${speaker} last give as the ${named}?`,
      natural: !POINTS_BACK.test(named),
    }

  const subject = `${before} ${after}`
  if (contentWords(subject).length < FEWEST_WORDS) return undefined
  // An English question word reads badly after an article, and not at all in another script.
  if (/\b(?:an?|the|this|duplicate) $/i.test(before) || /\p{sc=Han}/u.test(subject)) {
    return { subject, question: `What did ${speaker} say at the gap in "${before}___${after}"?` }
  }
  const gap = ASKED_AS[kind] ?? (/^ [a-z]+s\b/.test(after) ? 'how many' : 'what number')
  return { subject, question: `According to ${speaker}, ${startLower(before)}${gap}${after}?` }
}

function startLower(text: string): string {
  return text.replace(/^[A-Z](?=[a-z']+[ ,])(?!')|^A(?= )/, (letter) => letter.toLowerCase())
}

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

  const ask = (sentence: string, value: Value, alone: boolean): Wording | undefined => {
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
