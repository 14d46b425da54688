// With no model: the user's standing instructions, open tasks and messages of which a context has no trace.

import type { Detail } from '../details/detail.js'
import { detailsAt } from '../details/details-at.js'
import type { Fate } from '../details/fate/fate.js'
import { fateFinder } from '../details/fate/fate-finder.js'
import { subjectOf } from '../details/instructions.js'
import { memoize } from '../support/collections.js'
import { words } from '../text/normalise.js'
import { excerptAround } from '../text/plain-text.js'
import { contentWords, STOP_WORDS } from '../text/words.js'
import { isToolCall } from '../turns/turn.js'
import type { AuditedDetail, Passage } from './audit-result.js'
import { type Cut, type History, type HistoryItem, isFromUser } from './history.js'
import { untracedFinder } from './untraced.js'

const LONGEST_PASSAGE = 300
const RANGE = /(?<![\d.-])(\d{1,7}) ?(?:[-–]|\.\.|to|through) ?#?(\d{1,7})(?![\d-])/g

/** For each compaction. Nothing where there is no summary, or one that only a model can compare with the user's words. */
export function findAbsent(history: History): (AuditedDetail[] | undefined)[] {
  const { session, turns, cuts, passageOf } = history
  const find = fateFinder(session.messages.map(({ content }) => content))
  const claimOf = memoize((statement: string) => ({ statement }))
  const positions = cuts.map(({ next }) => next)
  const standing = detailsAt(turns, positions, Infinity)
  const listed = new Set<HistoryItem>()
  return cuts.map((cut, index) => {
    const { summary } = cut.after
    // What is pasted mostly follows what is typed.
    const typed = cut.past.filter(isFromUser).map(({ content }) => content.slice(0, LONGEST_PASSAGE))
    const isForeign = foreignTo(summary ?? '')
    if (summary === undefined || isForeign(typed.join('\n'))) return undefined
    const fateOf = (statement: string): Fate =>
      isForeign(statement)
        ? 'unclear'
        : find(claimOf(statement), withMembersOfRanges(cut.context, statement), { fateOnly: true }).fate
    const lost = (standing[index] ?? []).filter((detail) => isRuleOrTask(detail) && fateOf(detail.point) === 'lost')
    for (const { item } of lost) listed.add(item)
    const untraced = newestUntraced(cut, (item) => !listed.has(item), isForeign)
    for (const { item } of untraced) listed.add(item)
    return [...lost, ...untraced]
      .filter(({ item }) => !cut.after.items.includes(item))
      .map(({ kind, text, point, item }) => {
        const [said, next] = [passageOf(item, text), laterMention(point, cut, history)]
        return { kind, fate: 'lost', text, lostIn: cut.number, said, next, judged: false }
      })
  })
}

/** A longer message holds a pasted review or plan, of which a summary gives the gist and not each passage. */
const LONGEST_REQUEST = 1000

function isRuleOrTask({ kind, item }: Detail): boolean {
  if (!isFromUser(item)) return false
  return kind === 'instruction' || (kind === 'open-task' && item.content.length <= LONGEST_REQUEST)
}

/** One at most: many messages leave no trace in a second summary, and few of those matter. */
function newestUntraced(cut: Cut, isNew: (item: HistoryItem) => boolean, isForeign: (text: string) => boolean) {
  const untracedIn = untracedFinder(cut)
  for (const item of cut.past.filter(isFromUser).filter(isNew).reverse()) {
    const text = untracedIn(item)
    if (text && !isForeign(text)) return [{ kind: 'message' as const, text, point: text, item }]
  }
  return []
}

/** "#216-#222" says 219 too, so a range gives way to those of the statement's numbers that it includes. */
function withMembersOfRanges(context: readonly string[], statement: string): readonly string[] {
  const numbers = statement.match(/\d+/g)?.map(Number)
  if (!numbers) return context
  const members = (range: string, first: string, last: string): string =>
    numbers.filter((number) => Number(first) <= number && number <= Number(last)).join(' ') || range
  return context.map((text) => text.replace(RANGE, members))
}

/** The first message or call after the compaction that has most of the words. It is a pointer, and proves nothing. */
function laterMention(point: string, { following }: Cut, { passageOf }: History): Passage | undefined {
  const wanted = new Set(subjectOf(point))
  for (const item of following) {
    const text = isToolCall(item) ? item.callText : item.content
    for (const line of text.split('\n')) {
      const shared = [...new Set(contentWords(line))].filter((word) => wanted.has(word))
      if (shared.length > 1 && 3 * shared.length >= 2 * wanted.size)
        return passageOf(item, excerptAround(line.trim(), LONGEST_PASSAGE, shared))
    }
  }
  return undefined
}

/** Names from code are in Latin letters and English in any language, so a small share of other letters tells. */
const OTHER_SCRIPT_FROM = 0.15
/** The shares of English function words in English, and in other languages of its script, which take some words to show. */
const ENGLISH_FROM = 0.15
const NOT_ENGLISH_BELOW = 0.07
const FEWEST_WORDS = 20

/** Tells whether a text is in another language than the summary. */
function foreignTo(summary: string): (text: string) => boolean {
  const [isOtherScript, share] = [isInOtherScript(summary), englishShare(summary)]
  return (text) => {
    if (isInOtherScript(text) !== isOtherScript) return true
    const shares = [share, englishShare(text)]
    return Math.max(...shares) >= ENGLISH_FROM && Math.min(...shares) < NOT_ENGLISH_BELOW && !isOtherScript
  }
}

function isInOtherScript(text: string): boolean {
  const others = text.match(/[^\P{L}\p{sc=Latin}]/gu)?.length ?? 0
  return others > OTHER_SCRIPT_FROM * (others + (text.match(/[a-z]/gi)?.length ?? 0))
}

/** NaN, which passes no comparison, where there are too few words to tell. */
function englishShare(text: string): number {
  const all = words(text)
  if (all.length < FEWEST_WORDS) return Number.NaN
  return all.filter((word) => word.length > 1 && STOP_WORDS.has(word)).length / all.length
}
