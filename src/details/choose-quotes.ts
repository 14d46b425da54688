import { forTerminal, oneLine } from '../text/plain-text.js'
import { contentWords } from '../text/words.js'
import { isToolCall } from '../turns/turn.js'
import { type Detail, type DetailKind, isUsers } from './detail.js'
import { LEANS_BACK } from './wording/substance.js'

/** A detail, in all its words or in some. */
export interface Quote {
  readonly detail: Detail
  readonly text: string
}

interface Candidate extends Quote {
  readonly words: readonly string[]
  readonly need: number
}

/** A word that another quote has already brought back keeps this share of its worth. */
const REPEATED_SHARE = 0.3
/** What a statement is worth apart from its words, about four rare ones: a wish or a verdict is often in common words. */
const WORTH_OF_A_STATEMENT = 15
/** A summary of a summary loses about this many times as much as a first one. */
const COMPACTED_FAVOUR = 4
/** The agent can find its own findings again, but not what the user said. */
const USERS_FAVOUR = 2
/** Instructions and open tasks of this weight are taken before all else. */
const URGENT_WEIGHT = 0.45
/** Below this, the user's words are small talk or a finished errand, which an agent might take for a new one. */
const LEAST_WEIGHT_OF_USERS = 0.15

interface Room {
  chars: number
  /** What a quote takes beside its text. */
  perQuote: number
  /** What the first quote of a kind takes on top of that. */
  perKind(kind: DetailKind): number
  /** Items before this position have been through a compaction. */
  compactedBefore: number
}

/**
 * Fills the room from details that come best first. After the urgent ones it takes, again and again, the quote that brings
 * the most weight and the most new, rare words for its length. A longer quote of a detail may replace a shorter.
 */
export function chooseQuotes(details: readonly Detail[], { chars, perQuote, perKind, compactedBefore }: Room): Quote[] {
  let candidates = details.flatMap((detail) => candidatesOf(detail, needOf(detail, compactedBefore)))
  const worths = rarities(candidates)
  const taken = new Map<Detail, Candidate>()
  const kindsTaken = new Set<DetailKind>()
  let left = chars
  const costOf = ({ detail, text }: Quote): number =>
    text.length -
    (taken.get(detail)?.text.length ?? -perQuote) +
    (kindsTaken.has(detail.kind) ? 0 : perKind(detail.kind))
  const newWords = ({ detail, words }: Candidate): readonly string[] => {
    const had = taken.get(detail)?.words
    return had ? words.filter((word) => !had.includes(word)) : words
  }
  const take = (candidate: Candidate): void => {
    left -= costOf(candidate)
    for (const word of newWords(candidate)) worths.set(word, (worths.get(word) ?? 0) * REPEATED_SHARE)
    taken.set(candidate.detail, candidate)
    kindsTaken.add(candidate.detail.kind)
  }
  const worthPerChar = (candidate: Candidate): number => {
    let worth = taken.has(candidate.detail) ? 0 : WORTH_OF_A_STATEMENT
    for (const word of newWords(candidate)) worth += worths.get(word) ?? 0
    return (worth * candidate.need) / costOf(candidate)
  }

  for (const kind of ['instruction', 'open-task']) {
    const urgent = candidates.filter(({ detail }) => detail.kind === kind && detail.weight >= URGENT_WEIGHT)
    for (const one of urgent) if (!taken.has(one.detail) && costOf(one) <= left) take(one)
  }
  for (;;) {
    candidates = candidates.filter((one) => costOf(one) > 0 && costOf(one) <= left)
    let best: Candidate | undefined
    let most = 0
    for (const one of candidates) {
      const value = worthPerChar(one)
      if (value > most) [best, most] = [one, value]
    }
    if (!best) return [...taken.values()]
    take(best)
  }
}

/** How much the detail matters, and how likely the summary is to lose it. */
function needOf(detail: Detail, compactedBefore: number): number {
  const isOld = detail.item.position < compactedBefore
  return detail.weight * (isOld ? COMPACTED_FAVOUR : 1) * (isUsers(detail) ? USERS_FAVOUR : 1)
}

/** Shortest first: the point if it can stand alone, the text up to the point's end, and the whole. */
function candidatesOf(detail: Detail, need: number): Candidate[] {
  if (isUsers(detail) && detail.weight < LEAST_WEIGHT_OF_USERS) return []
  const [text, point] = [asQuoted(detail.text), asQuoted(detail.point)]
  const end = text.indexOf(point) + point.length
  const standsAlone = !isToolCall(detail.item) && !LEANS_BACK.test(point) && /^[\p{Lu}`].*[.!。]$/u.test(point)
  // What the user said, or answered, is never cut.
  const mayCut = !isUsers(detail) && !text.includes('(User: ') && /^[ ;:]?$/.test(text.charAt(end))
  const forms = mayCut ? [...(standsAlone ? [point] : []), text.slice(0, end), text] : [text]
  return [...new Set(forms)]
    .filter((form) => isUsers(detail) || !form.endsWith(':'))
    .map((form) => ({ detail, text: form, need, words: [...new Set(contentWords(form))] }))
}

export function asQuoted(text: string): string {
  return forTerminal(oneLine(text))
}

/** A word is worth more the fewer details have it. */
function rarities(candidates: readonly Candidate[]): Map<string, number> {
  const longest = new Map(candidates.map(({ detail, words }) => [detail, words]))
  const counts = new Map<string, number>()
  for (const words of longest.values()) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1)
  return new Map([...counts].map(([word, count]) => [word, Math.log(1 + longest.size / count)]))
}
