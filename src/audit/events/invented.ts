import { memoize, unique } from '../../support/collections.js'
import { contentWords } from '../../text/words.js'
import { isToolCall } from '../../turns/turn.js'
import { type Cut, type History, type HistoryItem, isMessage } from '../history.js'
import type { FoundEvent } from './event.js'
import { namesIn, objectsIn, spellingsOf } from './names.js'
import { exchangesOf, isInferred, isUnsupported, requestIn } from './requests.js'
import { type SummarySentence, summarySentences } from './summary-sentences.js'

/** A name may be new where it is proposed, and may come from project notes that no transcript shows. */
const PLAN_OR_BACKGROUND_HEADING = /concepts|background|pending|next step|remaining|to-?do/i
/** The agent is shown more of a file that it edits than the transcript holds, and so knows more of its names. */
const FILES_HEADING = /\bfiles and code\b/i
const FILE_NAME = /\.[a-z]{1,4}$/
const PLAN_OR_ASIDE =
  /^(?:(?:next|pending|to-?do)[\w ]{0,8}: )?(?:add|create|write|implement|extract|introduce|rename)\b|\b(?:needs? to|should|could|will|would|plan(?:s|ned)? to|propos\w+|e\.g|such as|reminder|IDE|transcript at)\b/i
/** Captures the object of an order that only makes sense for something that exists, so its name is no proposal. */
const DESTRUCTION =
  /\b(?:drop|delet|remov|truncat|wip|purg|destroy|revok|disabl|decommission|shut(?:ting)? down|tear(?:ing)? down)(?:e|ed|ing|ped|ping)? ((?:\S+ ?){1,5})/i

/** More unknown names than this, and than this share, show that the transcript lacks part of what was summarised. */
const MOST_INVENTED = { names: 4, share: 0.1 }

export interface Inventions {
  events: FoundEvent[]
  /** The summary tells of much that the transcript does not hold, so nothing in it can be called invented. */
  historyMissing: boolean
}

/** Names and requests that a summary gives as history, and that stand nowhere before it. */
export function inventionFinder({ session, timeline, cuts }: History): (cut: Cut) => Inventions {
  const folded = memoize((text: string) => text.toLowerCase())
  const wordsOf = memoize((text: string) => new Set(contentWords(text)))

  return (cut) => {
    const earlier = cuts.slice(0, cut.number - 1).flatMap(({ after }) => [after.summary, after.putBack])
    const given = [session.system, cut.after.putBack, ...earlier].flatMap((text) => text || [])
    const items = [...cut.past, ...untilReply(cut.following)]
    const texts = [...given, ...items.map(({ text }) => text)]
    // Most names stand as they are written, which spares folding the history.
    const isKnown = memoize(
      (name: string) =>
        texts.some((text) => text.includes(name)) ||
        spellingsOf(name).some((one) => texts.some((text) => folded(text).includes(one))),
    )
    const sentences = summarySentences(cut.after.summary ?? '')
    const namesOf = memoize(({ text }: SummarySentence) => namesIn(text))
    const names = unique(sentences.flatMap(namesOf))
    const unknown = names.filter((name) => !isKnown(name))
    if (unknown.length > Math.max(MOST_INVENTED.names, MOST_INVENTED.share * names.length))
      return { events: [], historyMissing: true }

    // What a later call finds in the project is real, and came from something that the transcript leaves out.
    const turnsUp = (name: string): boolean =>
      timeline.items.slice(cut.next).some((item) => isToolCall(item) && isFoundBy(item.result, item.callText, name))
    const sources = [...exchangesOf(items), ...given.map((text) => [text])]

    const inEditedFiles = sentences
      .filter(({ heading }) => FILES_HEADING.test(heading))
      .flatMap(namesOf)
      .filter((name) => !FILE_NAME.test(name))

    const events = new Map<string, FoundEvent>()
    for (const sentence of sentences) {
      const { text, heading } = sentence
      const request = requestIn(sentence)
      const isHistory = !PLAN_OR_BACKGROUND_HEADING.test(heading) && !PLAN_OR_ASIDE.test(text)
      const isClaimed = (one: string): boolean => isHistory && !inEditedFiles.includes(one)
      const destroyed = objectsIn(DESTRUCTION.exec(text)?.[1] ?? '')
      const name = [...namesOf(sentence), ...destroyed].find(
        (one) =>
          !isKnown(one) && (request?.includes(one) || ((isClaimed(one) || destroyed.includes(one)) && !turnsUp(one))),
      )
      const isUnasked = request && !isInferred(sentence) && isUnsupported(request, sources, wordsOf)
      const reason = name
        ? `${name} stands nowhere in the transcript before the summary.`
        : isUnasked && 'No message in the transcript asks for this.'
      if (reason && !events.has(name ?? text))
        events.set(name ?? text, { kind: 'invented', compaction: cut.number, text, reason })
    }
    return { events: [...events.values()], historyMissing: false }
  }
}

/** What the user typed with "/compact", or while it ran, went to the summarizer and is recorded after the summary. */
function untilReply(following: readonly HistoryItem[]): HistoryItem[] {
  const reply = following.findIndex((item) => isMessage(item) && item.role === 'assistant')
  return following.slice(0, reply < 0 ? undefined : reply)
}

/** An error repeats the name that it was given, and so does a command that acts on it. A file does not. */
function isFoundBy(result: string | undefined, call: string, name: string): boolean {
  if (!result?.includes(name)) return false
  if (!call.includes(name)) return true
  return (
    !DESTRUCTION.test(call) && !/not found|no such|not exist|undefined|unknown|no match/i.test(result.slice(0, 500))
  )
}
