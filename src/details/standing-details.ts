import { type Detail, type Found, isUsers } from './detail.js'
import { finishes, inCommon, objectOf, type Subject, subjectOf, withoutFigures } from './subject.js'
import { USER } from './wording/user-cues.js'

interface Entry {
  readonly found: Found
  /** What its point is about. */
  readonly subject: Subject
  /** How many replies had ended when it was said. */
  readonly reply: number
  /** The share of its weight that is left. */
  share: number
}

/** Only the newest entries with a word are compared with a new one, which keeps a long session linear. */
const COMPARED_PER_WORD = 30
/** An open task that the agent mentioned keeps this share of its weight with each reply, since its end is easy to miss. */
const OPEN_TASK_FADING = 0.85
/** One that the user set fades more slowly, and only so far. */
const USERS_TASK_FADING = 0.95
const LEAST_SHARE_OF_USERS_TASK = 0.5
/** A task that has faded below this was most likely done. */
const LEAST_WEIGHT_OF_TASK = 0.1
/** The share that is left to a second report of the same commit or pull request. */
const ECHO_SHARE = 0.5
const REFERENCE = /\b(?=[a-f]*\d)[0-9a-f]{7}|\/(?:pull|issues|merge_requests)\/\d+/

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
      if (repeats(entry, earlier) || reportsDone(entry, earlier)) earlier.share = 0
    if (found.revision) {
      const revised = withoutFigures(subjectOf(found.revision.words))
      for (const earlier of this.#about(revised)) if (revises(found, revised, earlier)) earlier.share = 0
    }
    this.#entries.push(entry)
    const siblings = this.#byItem.get(found.item) ?? []
    siblings.push(entry)
    this.#byItem.set(found.item, siblings)
    for (const word of entry.subject) {
      const entries = this.#byWord.get(word) ?? []
      // Rules are few, and one may be lifted at any distance.
      if (entries.push(entry) > COMPARED_PER_WORD) entries.splice(Math.max(0, entries.findIndex(isDispensable)), 1)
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
      const weight = full * share * (kind === 'open-task' ? freshness(found, since) : 1)
      if (weight > (kind === 'open-task' ? LEAST_WEIGHT_OF_TASK : 0))
        details.push({ kind, text: found.text, point: found.point, item: found.item, weight })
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

  #about(subject: Subject): Set<Entry> {
    const entries = new Set<Entry>()
    for (const word of subject)
      for (const entry of this.#byWord.get(word) ?? []) if (entry.share > 0) entries.add(entry)
    return entries
  }
}

function freshness(task: Found, replies: number): number {
  return isUsers(task) ? Math.max(LEAST_SHARE_OF_USERS_TASK, USERS_TASK_FADING ** replies) : OPEN_TASK_FADING ** replies
}

/** It says all that the earlier one did, or its opposite, and little else. One changed word may be the whole point. */
function repeats(later: Entry, earlier: Entry): boolean {
  if (later.subject.size > 1.5 * earlier.subject.size || later.found.weight < 0.7 * earlier.found.weight) return false
  const { kind } = earlier.found
  if ((kind === 'instruction' || kind === 'rejected') && later.found.kind !== kind) return false
  return mayEnd(later.found, earlier.found) && inCommon(earlier.subject, later.subject) === earlier.subject.size
}

function reportsDone(later: Entry, earlier: Entry): boolean {
  if (earlier.found.kind !== 'open-task' || later.found.kind !== 'done' || earlier.found.item === later.found.item)
    return false
  return finishes(later.subject, earlier.subject, 0.5)
}

/** The revision names nearly all of the earlier statement, or names a part of it and nothing else. */
function revises(later: Found, revised: Subject, earlier: Entry): boolean {
  const { item, kind, point } = earlier.found
  if (item === later.item || kind === 'done' || !mayEnd(later, earlier.found)) return false
  const by = later.revision?.by
  const isRule = kind === 'instruction'
  if (isRule && (by === 'change' || (by === 'permission' && !USER.negation.test(point)))) return false
  const subject = withoutFigures(earlier.subject)
  const shared = inCommon(subject, revised)
  const namesNothingElse = shared === revised.size
  if (namesNothingElse && shared === subject.size) return true
  if (isRule && later.kind !== 'instruction') {
    // "Mocks are fine now" and "forget the rule about main" are enough, since rules are few.
    const namesObject = revised.has(objectOf(subject) ?? '')
    if (
      by === 'release'
        ? namesNothingElse || (namesObject && 2 * shared >= subject.size)
        : namesObject && namesNothingElse
    )
      return true
  }
  return shared >= 2 && (shared >= 0.75 * subject.size || (namesNothingElse && shared >= 0.4 * subject.size))
}

/** The agent cannot take back what the user said. */
function mayEnd(later: Found, earlier: Found): boolean {
  return isUsers(later) || !isUsers(earlier)
}

function isDispensable({ found, share }: Entry): boolean {
  return share === 0 || found.kind !== 'instruction'
}
