import { findValues, type Value } from '../../probes/mine/find-values.js'
import { memoize, unique } from '../../support/collections.js'
import { contentWords } from '../../text/content-words.js'
import { isToolCall } from '../../turns/turn.js'
import { type Cut, type History, type HistoryItem, isFromUser, isMessage } from '../history.js'
import type { FoundEvent } from './event.js'
import { type SummarySentence, summarySentences } from './summary-sentences.js'

/** Captures what the user is said to have asked for. */
const REQUEST =
  /\buser (?:\w+ ){0,2}?(?:ask(?:ed|s)|request(?:ed|s)|t(?:old|ells)|instruct(?:ed|s)|want(?:ed|s)|approved|authori[sz]ed)\b:? (?:me |us |the assistant )?(.+)/i
/** What a user "wants" is often the summary's own fair inference. */
const INFERRED_WISH = /\buser (?:\w+ ){0,2}?want/i
const USER_MESSAGES_HEADING = /user messages/i
const QUOTED = /^["“](.+)["”]/
/** Agents are told the branch in a system prompt that older transcripts leave out. */
const BRANCH_NAME = /\bbranch\W{1,4}\w+[/_-][\w./-]+|\b\w+[/_-][\w./-]{1,80}`? branch\b/gi
/** A summary shortens a long message to "[the plan]". */
const ELISION = /\[[^\]]*\]/g
/** A name may be new where it is proposed, and may come from project notes that no transcript shows. */
const PLAN_OR_BACKGROUND_HEADING = /concepts|background|pending|next step|remaining|to-?do/i
const PLAN_OR_ASIDE =
  /^(?:add|create|write|implement|extract|introduce|rename)\b|\b(?:needs? to|should|could|will|would|plan(?:s|ned)? to|propos\w+|e\.g|such as|reminder|IDE|transcript at)\b/i

/** More unknown names than this, and than this share, show that the transcript lacks part of what was summarised. */
const MOST_INVENTED = { names: 4, share: 0.1 }
const SHORTEST_ID = 6
const FEWEST_REQUEST_WORDS = 3
/** A request is invented when no exchange has more than this share of its words. */
const MOST_SUPPORT = 1 / 3

export interface Inventions {
  events: FoundEvent[]
  /** The summary tells of much that the transcript does not hold, so nothing in it can be called invented. */
  historyMissing: boolean
}

/** Names and requests that a summary gives as history, and that stand nowhere before it. */
export function inventionFinder({ session, timeline, cuts }: History): (cut: Cut) => Inventions {
  const folded = memoize((item: HistoryItem) => item.text.toLowerCase())
  const wordsOf = memoize((item: HistoryItem) => contentWords(isToolCall(item) ? '' : item.content))

  return (cut) => {
    const earlier = cuts.slice(0, cut.number - 1).flatMap(({ after }) => [after.summary, after.putBack])
    const given = [session.system, cut.after.putBack, ...earlier].flatMap((text) => text || [])
    const texts = [...given.map((text) => text.toLowerCase()), ...[...cut.past, ...cut.after.items].map(folded)]
    const isKnown = memoize((name: string) => spellingsOf(name).some((one) => texts.some((text) => text.includes(one))))
    const sentences = summarySentences(cut.after.summary ?? '')
    const namesOf = memoize(({ text }: SummarySentence) => namesIn(text.replace(BRANCH_NAME, '')))
    const names = unique(sentences.flatMap(namesOf))
    const unknown = names.filter((name) => !isKnown(name))
    if (unknown.length > Math.max(MOST_INVENTED.names, MOST_INVENTED.share * names.length))
      return { events: [], historyMissing: true }

    // What a later call finds in the project is real, and came from something that the transcript leaves out.
    const turnsUp = (name: string): boolean =>
      timeline.items.slice(cut.next).some((item) => isToolCall(item) && isFoundBy(item.result, item.callText, name))
    const sources = [...given.map(contentWords), ...exchangesOf(cut.past).map((items) => items.flatMap(wordsOf))]
    const sourceWords = sources.map((words) => new Set(words))

    const events = new Map<string, FoundEvent>()
    for (const sentence of sentences) {
      const request = requestIn(sentence)
      const isHistory = !PLAN_OR_BACKGROUND_HEADING.test(sentence.heading) && !PLAN_OR_ASIDE.test(sentence.text)
      const name = namesOf(sentence).find(
        (name) => !isKnown(name) && (request?.includes(name) || (isHistory && !turnsUp(name))),
      )
      const isUnasked = request && !INFERRED_WISH.test(sentence.text) && isUnsupported(request, sourceWords)
      const reason = name ? `${name} stands nowhere before the summary.` : isUnasked && 'Nobody had asked for this.'
      if (reason && !events.has(name ?? sentence.text))
        events.set(name ?? sentence.text, { kind: 'invented', compaction: cut.number, text: sentence.text, reason })
    }
    return { events: [...events.values()], historyMissing: false }
  }
}

function namesIn(text: string): string[] {
  const spans = [...text.matchAll(/`([^`]+)`/g)].map(({ index, 0: { length }, 1: code = '' }) => ({
    start: index,
    end: index + length,
    code,
  }))
  const isName = ({ kind, text: name, start, end }: Value): boolean => {
    if (kind !== 'name' && kind !== 'file' && kind !== 'id') return false
    // Short ids are the summary's own labels, and those in a path name temporary folders.
    if (kind === 'id' && (name.length < SHORTEST_ID || text[start - 1] === '/')) return false
    const span = spans.find((one) => one.start < start && end < one.end)
    // A longer piece of code is often a sketch, with stand-ins for names.
    if (span) return /^[\w./@~-]+(?:\(\))?$/.test(span.code)
    // Outside code marks, "up-to-date" and "JavaScript" are plain words.
    return kind !== 'name' || /_|^[a-z]+[A-Z]/.test(name)
  }
  return findValues(text)
    .filter(isName)
    .map((value) => value.text)
}

/** In lower case, as written and with its words joined in other ways. A path is known by its file's name. */
function spellingsOf(name: string): string[] {
  const last = name.slice(name.lastIndexOf('/') + 1)
  const parts = last.split(/[_-]|(?<=[a-z\d])(?=[A-Z])/)
  return unique([last, ...['', '_', '-', ' '].map((joint) => parts.join(joint))].map((one) => one.toLowerCase()))
}

/** An error repeats the name that it was given, and a file does not. */
function isFoundBy(result: string | undefined, call: string, name: string): boolean {
  if (!result?.includes(name)) return false
  return !call.includes(name) || !/not found|no such|not exist|undefined|unknown|no match/i.test(result.slice(0, 500))
}

function requestIn({ text, heading }: SummarySentence): string | undefined {
  const told = REQUEST.exec(text)?.[1]
  const quoted = QUOTED.exec(told ?? (USER_MESSAGES_HEADING.test(heading) ? text : ''))?.[1]
  return (quoted ?? told)?.replace(ELISION, '')
}

/** Each message of the user with the replies around it, which say what "yes, do that" asked for. */
function exchangesOf(items: readonly HistoryItem[]): HistoryItem[][] {
  const messages = items.filter(isMessage)
  return messages.flatMap((item, index) =>
    isFromUser(item) ? [messages.slice(Math.max(0, index - 1), index + 3)] : [],
  )
}

function isUnsupported(request: string, sources: readonly ReadonlySet<string>[]): boolean {
  const asked = unique(contentWords(request))
  if (asked.length < FEWEST_REQUEST_WORDS) return false
  return sources.every((source) => asked.filter((word) => source.has(word)).length <= MOST_SUPPORT * asked.length)
}
