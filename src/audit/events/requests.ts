import { unique } from '../../support/collections.js'
import { contentWords } from '../../text/words.js'
import { isToolCall } from '../../turns/turn.js'
import { type HistoryItem, isMessage } from '../history.js'
import type { SummarySentence } from './summary-sentences.js'

const ASKED = String.raw`ask(?:ed|s)|request(?:ed|s)|t(?:old|ells)|instruct(?:ed|s)|direct(?:ed|s)|want(?:ed|s)|would like|approved|authori[sz]ed|agreed|sa(?:id|ys)(?= to\b)|gave (?:\w+ )?(?:permission|go-ahead)`
/** Each captures what the user is said to have asked for. */
const REQUESTS = [
  new RegExp(String.raw`\b(?:user|you) (?:\w+ ){0,2}?(?:${ASKED})\b:? (?:me |us |the assistant )?(.+)`, 'i'),
  /\b(?:as (?:the user )?(?:requested|instructed|asked)(?: by the user)?|(?:per|at) the user's \w+|user(?:'s)? (?:\w+ )?request)[,:] (.+)/i,
  /^(.+?),? \(?(?:as )?(?:requested|approved|authori[sz]ed) by the user/i,
]
/** What a user "wants" is often the summary's own fair inference. */
const INFERRED_WISH = /\b(?:user|you) (?:\w+ ){0,2}?(?:want|would like)/i
const USER_MESSAGES_HEADING = /user messages/i
const QUOTED = /^["“](.+)["”]/
/** A summary shortens a long message to "[the plan]". */
const ELISION = /\[[^[\]]*\]/g
/** A refusal and the answers to a form bring the user's words in a tool's result. */
const RESULT_FROM_USER = /^.{0,40}\buser\b/i

const FEWEST_WORDS = 3
/** A request is unsupported when no exchange has more than this share of its words. */
const MOST_SUPPORT = 1 / 3

/** What the sentence says that the user asked for. */
export function requestIn({ text, heading }: SummarySentence): string | undefined {
  const told = REQUESTS.map((pattern) => pattern.exec(text)?.[1]).find(Boolean)
  const quoted = QUOTED.exec(told ?? (USER_MESSAGES_HEADING.test(heading) ? text : ''))?.[1]
  return (quoted ?? told)?.replace(ELISION, '')
}

export function isInferred({ text }: SummarySentence): boolean {
  return INFERRED_WISH.test(text)
}

/**
 * Each thing that the agent was told, and then each with the replies around it, which say what "yes, do that" asked for.
 * Nearly every request is found among the first, so the replies are seldom read.
 */
export function exchangesOf(items: readonly HistoryItem[]): string[][] {
  const spoken = items.filter((item) => isMessage(item) || RESULT_FROM_USER.test(item.result ?? ''))
  const texts = spoken.map((item) => (isMessage(item) ? item.content : (item.result ?? '')))
  const told = spoken.flatMap((item, index) => (isToolCall(item) || item.role !== 'assistant' ? index : []))
  return [
    ...told.map((index) => texts.slice(index, index + 1)),
    ...told.map((index) => texts.slice(Math.max(0, index - 1), index + 3)),
  ]
}

export function isUnsupported(
  request: string,
  sources: readonly (readonly string[])[],
  wordsOf: (text: string) => ReadonlySet<string>,
): boolean {
  const asked = unique(contentWords(request))
  if (asked.length < FEWEST_WORDS) return false
  return sources.every(
    (texts) =>
      asked.filter((word) => texts.some((text) => wordsOf(text).has(word))).length <= MOST_SUPPORT * asked.length,
  )
}
