import { smallest } from '../support/collections.js'
import { forTerminal, oneLine } from '../text/plain-text.js'
import { contentWords } from '../text/words.js'
import { type Detail, isUsers } from './detail.js'
import { mayOverrule, subjectOf, takesBack } from './instructions.js'

/** A detail, as it is printed. */
interface Quote {
  readonly detail: Detail
  readonly text: string
  readonly words: readonly string[]
}

interface Room {
  chars: number
  /** What stands before a detail's text. */
  bulletOf(detail: Detail): string
  /** The heading of a detail's list, which takes room once. */
  headingOf(detail: Detail): string
  /** Items before this position have been through a compaction. */
  compactedBefore: number
}

/** A word that another quote has already brought back keeps this share of its worth. */
const REPEATED_SHARE = 0.3
/** A summary of a summary loses far more than a first one. With more favour, old trifles crowd out recent work. */
const COMPACTED_FAVOUR = 2.5
/** The agent can find its own findings again, but not what the user said. */
const USERS_FAVOUR = 2

/**
 * Fills the room from details that come best first, and gives them in the order in which they were said. After the rules
 * and open tasks it takes, again and again, the one that brings the most weight and the most new, rare words for its length.
 */
export function chooseQuotes(
  details: readonly Detail[],
  { chars, bulletOf, headingOf, compactedBefore }: Room,
): Quote[] {
  const all = details.map(toQuote)
  const worths = rarities(all)
  const taken = new Set<Quote>()
  const headings = new Set<string>()
  let left = chars
  const costOf = ({ detail, text }: Quote): number =>
    text.length + bulletOf(detail).length + (headings.has(headingOf(detail)) ? 0 : headingOf(detail).length)
  const fits = (one: Quote): boolean => !taken.has(one) && costOf(one) <= left
  const take = (one: Quote): void => {
    left -= costOf(one)
    for (const word of one.words) worths.set(word, (worths.get(word) ?? 0) * REPEATED_SHARE)
    taken.add(one)
    headings.add(headingOf(one.detail))
  }
  const worthPerChar = (one: Quote): number => {
    let worth = 0
    for (const word of one.words) worth += worths.get(word) ?? 0
    return (worth * needOf(one.detail, compactedBefore)) / costOf(one)
  }

  // A rule must never come back without later words that may withdraw it, so these go from new to old.
  for (const one of rulings(all).sort(inOrder).reverse()) {
    if (fits(one)) take(one)
    else if (!isRule(one)) break
  }
  for (const one of all) if (one.detail.kind === 'open-task' && fits(one)) take(one)
  for (let open = all.filter((one) => !isRule(one)); ; ) {
    open = open.filter(fits)
    let best: Quote | undefined
    let most = 0
    for (const one of open) {
      const value = worthPerChar(one)
      if (value > most) [best, most] = [one, value]
    }
    if (!best) return [...taken].sort(inOrder)
    take(best)
  }
}

function toQuote(detail: Detail): Quote {
  return { detail, text: forTerminal(oneLine(detail.text)), words: [...new Set(contentWords(detail.text))] }
}

/** The rules, and whatever the user said after the first that may withdraw one. */
function rulings(quotes: readonly Quote[]): Quote[] {
  const first = smallest(quotes.filter(isRule).map(({ detail }) => detail.item.position))
  const subjects = new Set(quotes.filter(isRule).flatMap(({ text }) => subjectOf(text)))
  const isWithdrawal = ({ detail, text, words }: Quote): boolean =>
    isUsers(detail) &&
    detail.item.position >= first &&
    (takesBack(text) || (mayOverrule(text) && words.some((word) => subjects.has(word))))
  return quotes.filter((one) => isRule(one) || isWithdrawal(one))
}

function isRule({ detail }: Quote): boolean {
  return detail.kind === 'instruction'
}

/** How much the detail matters, and how likely the summary is to lose it. Weights lie close together, so they are squared. */
function needOf(detail: Detail, compactedBefore: number): number {
  const isOld = detail.item.position < compactedBefore
  return detail.weight ** 2 * (isOld ? COMPACTED_FAVOUR : 1) * (isUsers(detail) ? USERS_FAVOUR : 1)
}

/** A word is worth more the fewer details have it. */
function rarities(quotes: readonly Quote[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const { words } of quotes) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1)
  return new Map([...counts].map(([word, count]) => [word, Math.log(1 + quotes.length / count)]))
}

function inOrder({ detail: a }: Quote, { detail: b }: Quote): number {
  return a.item.position - b.item.position || (a.place ?? 0) - (b.place ?? 0)
}
