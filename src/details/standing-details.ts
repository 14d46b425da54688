import { contentWords } from '../text/content-words.js'
import { isToolCall } from '../turns/turn.js'
import type { Detail, Found } from './detail.js'

interface Entry {
  readonly found: Found
  /** What its point is about. */
  readonly subject: ReadonlySet<string>
  /** How many replies had ended when it was said. */
  readonly reply: number
  /** The share of its weight that is left. */
  share: number
}

/** Only the newest entries with a word are compared with a new one, which keeps a long session linear. */
const COMPARED_PER_WORD = 30
/** An open task that the agent mentioned keeps this share of its weight with each reply, since its end is easy to miss. */
const OPEN_TASK_FADING = 0.85
const LEAST_WEIGHT = 0.1
/** The share that is left to a second report of the same commit or pull request. */
const ECHO_SHARE = 0.5
const REFERENCE = /\b(?=[a-f]*\d)[0-9a-f]{7}|\/(?:pull|issues|merge_requests)\/\d+/
/** Words that give or take back an order, and say nothing of what it is about. */
const ORDERING = new Set(
  contentWords(`never always please actually instead forget ignore disregard said told rule fine ok okay allowed may go
    ahead longer anymore correction changed mind second thought earlier use let`),
)

/** The details found so far, less those that a later one repeated, withdrew, replaced or finished. */
export class StandingDetails {
  readonly #entries: Entry[] = []
  readonly #byWord = new Map<string, Entry[]>()
  readonly #byItem = new Map<Detail['item'], Entry[]>()
  readonly #references = new Set<string>()
  #replies = 0

  add(found: Found): void {
    const entry: Entry = { found, subject: subjectOf(found.point), reply: this.#replies, share: this.#shareOf(found) }
    for (const earlier of this.#about(entry.subject))
      if (repeats(entry, earlier) || finishes(entry, earlier)) earlier.share = 0
    if (found.revision) {
      const revised = withoutFigures(subjectOf(found.revision))
      for (const earlier of this.#about(revised)) if (revises(found, revised, earlier)) earlier.share = 0
    }
    this.#entries.push(entry)
    const siblings = this.#byItem.get(found.item) ?? []
    siblings.push(entry)
    this.#byItem.set(found.item, siblings)
    for (const word of entry.subject) {
      const entries = this.#byWord.get(word) ?? []
      // Rules are few, and one may be lifted at any distance.
      const oldest = entries.push(entry) > COMPARED_PER_WORD ? entries.findIndex(isDispensable) : -1
      if (oldest >= 0) entries.splice(oldest, 1)
      this.#byWord.set(word, entries)
    }
  }

  /** The agent has handed back to the user, so what was asked of it is no longer open. */
  endReply(): void {
    this.#replies++
  }

  /** Ends those details of a message or call that pass the test. */
  withdraw(item: Detail['item'], isMeant: (detail: Detail) => boolean = () => true): void {
    for (const entry of this.#byItem.get(item) ?? []) if (isMeant(entry.found)) entry.share = 0
  }

  details(): Detail[] {
    const details: Detail[] = []
    for (const { found, reply, share } of this.#entries) {
      const since = this.#replies - reply
      const { kind, weight: full } = since === 0 ? (found.whileOpen ?? found) : found
      const weight = full * share * (kind === 'open-task' && !isUsers(found) ? OPEN_TASK_FADING ** since : 1)
      if (weight >= LEAST_WEIGHT) details.push({ kind, text: found.text, point: found.point, item: found.item, weight })
    }
    return details
  }

  #shareOf({ kind, text }: Found): number {
    const reference = kind === 'done' ? REFERENCE.exec(text)?.[0] : undefined
    if (!reference) return 1
    const isEcho = this.#references.has(reference)
    this.#references.add(reference)
    return isEcho ? ECHO_SHARE : 1
  }

  #about(subject: ReadonlySet<string>): Set<Entry> {
    const entries = new Set<Entry>()
    for (const word of subject)
      for (const entry of this.#byWord.get(word) ?? []) if (entry.share > 0) entries.add(entry)
    return entries
  }
}

/** It says all that the earlier one did, or its opposite, and little else. One changed word may be the whole point. */
function repeats(later: Entry, earlier: Entry): boolean {
  if (later.subject.size > 1.5 * earlier.subject.size || later.found.weight < 0.7 * earlier.found.weight) return false
  const { kind } = earlier.found
  if ((kind === 'instruction' || kind === 'rejected') && later.found.kind !== kind) return false
  return mayEnd(later.found, earlier.found) && inCommon(earlier.subject, later.subject) === earlier.subject.size
}

function finishes(later: Entry, earlier: Entry): boolean {
  if (earlier.found.kind !== 'open-task' || later.found.kind !== 'done' || earlier.found.item === later.found.item)
    return false
  return inCommon(earlier.subject, later.subject) >= Math.max(2, earlier.subject.size / 2)
}

/** The revision names nearly all of the earlier statement, or names a part of it and nothing else. */
function revises(later: Found, revised: ReadonlySet<string>, earlier: Entry): boolean {
  if (earlier.found.item === later.item || earlier.found.kind === 'done' || !mayEnd(later, earlier.found)) return false
  const subject = withoutFigures(earlier.subject)
  const shared = inCommon(subject, revised)
  if (shared === subject.size && shared === revised.size) return true
  return shared >= 2 && (shared >= 0.75 * subject.size || (shared === revised.size && shared >= 0.4 * subject.size))
}

/** The agent cannot take back what the user said. */
function mayEnd(later: Found, earlier: Found): boolean {
  return isUsers(later) || !isUsers(earlier)
}

function isUsers({ item }: Found): boolean {
  return !isToolCall(item) && item.role === 'user'
}

function isDispensable({ found, share }: Entry): boolean {
  return share === 0 || found.kind !== 'instruction'
}

function subjectOf(text: string): Set<string> {
  return new Set(contentWords(text).filter((word) => !ORDERING.has(word)))
}

function withoutFigures(words: ReadonlySet<string>): Set<string> {
  return new Set([...words].filter((word) => !/^\d/.test(word)))
}

function inCommon(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let count = 0
  for (const word of a) if (b.has(word)) count++
  return count
}
