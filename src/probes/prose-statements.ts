import { contentWords } from '../text/content-words.js'
import type { TurnMessage } from '../turns/turn.js'
import { findValues, type Value, type ValueKind } from './find-values.js'
import { type OwnValues, proseOf } from './own-values.js'
import type { Statement } from './statement.js'

const ASKED_AS: Record<ValueKind, string> = {
  address: 'which address',
  file: 'which file',
  date: 'what date',
  time: 'what time',
  version: 'which version',
  amount: 'how much',
  number: 'how many',
  person: 'who or what',
  name: 'what',
  id: 'which id',
  error: 'which error',
}
const SENTENCE_END = /(?<=[.!?])\s+(?=[^a-z])|\n|; /
const LIST_MARK = /^\s*(?:[-*•>]|\d+[.)])\s+/
/** Questions, narration of the next step, tables, headings and pasted code state nothing that lasts. */
const NO_STATEMENT =
  /[?:]$|^[#|/$]|[{}|<>]|=>|:=|\blines? \d|^(?:(?:now|first|next|then|ok|okay|good|great|perfect),? )?(?:let me|let's|i'll|i will|i need to|i see|now|if|for example)\b/i
const DESCRIBED = /^(?:\(\))?(?: \([^)]*\))?(?::| [-–—]) (.+)$/
const IS_VALUE = /^(?:the|our|my) ([a-z][a-z' -]{3,50}?) (?:is|are) (?:now )?$/i
const LONGEST_SENTENCE = 220

/** What a person or the assistant said of a value, each with the question that asks for it. */
export function proseStatements(item: TurnMessage, own: OwnValues): Statement[] {
  const speaker = item.role === 'user' ? 'the user' : 'the assistant'
  return proseOf(item.content)
    .split(SENTENCE_END)
    .filter((line) => line.length <= LONGEST_SENTENCE)
    .map((line) =>
      line
        .replace(LIST_MARK, '')
        .replace(/\*\*|`/g, '')
        .trim()
        .replace(/[.!]+$/, ''),
    )
    .filter((sentence) => !NO_STATEMENT.test(sentence))
    .flatMap((sentence) =>
      findValues(sentence).flatMap((value) => {
        const asked = isTelling(value, own) ? ask(sentence, value, speaker) : undefined
        const worth = item.role === 'user' ? 3 : 1
        return asked ? [{ ...asked, item, value: value.text, sort: value.kind, worth }] : []
      }),
    )
}

function isTelling({ kind, text }: Value, own: OwnValues): boolean {
  if (kind === 'name') return own.isDeclared(text) || /^[A-Z]+(?:_[A-Z]+)+$/.test(text)
  return kind !== 'number' || text.length > 1
}

function ask(sentence: string, value: Value, speaker: string): Pick<Statement, 'subject' | 'question'> | undefined {
  const before = sentence.slice(0, value.start)
  const after = sentence.slice(value.end).replace(/^\(\)/, '')
  // Only a part of a longer token.
  if (/[^\s("']$/.test(before) || /^(?:[^\s,:)"']|:\S)/.test(after)) return undefined

  const named = after === '' ? IS_VALUE.exec(before)?.[1] : undefined
  if (named) return { subject: named, question: `What did ${speaker} last give as the ${named}?` }

  const description = before === '' ? DESCRIBED.exec(after)?.[1] : undefined
  const subject = description ?? `${before} ${after}`
  if (contentWords(subject).length < 4) return undefined
  if (description) {
    const what = value.kind === 'file' ? 'Which file' : 'What'
    return { subject, question: `${what} did ${speaker} describe with "${description}"?` }
  }
  const gap = value.kind === 'number' && !/^ [a-z]+s\b/.test(after) ? 'what number' : ASKED_AS[value.kind]
  return { subject, question: `According to ${speaker}, ${startLower(before)}${gap}${after}?` }
}

function startLower(text: string): string {
  return text.replace(/^[A-Z](?=[a-z]+[ ,])|^A(?= )/, (letter) => letter.toLowerCase())
}
