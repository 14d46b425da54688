import { groupBy } from '../../../support/collections.js'
import type { Fields } from '../parts/fields.js'
import { likenessOf, summaryOf } from './parts.js'

export interface Entry {
  message: Fields
  /** For a summary: the earlier messages that stood beside it, and the new ones. */
  beside?: { kept: Entry[]; added: Fields[] }
}

/** All that was ever said, rebuilt from a log whose records write, rewrite and replace the list of messages. */
export class History {
  readonly entries: Entry[] = []
  private readonly byId = new Map<unknown, Entry>()

  /** A message is written again whenever a call or a result is added to it. */
  write(message: Fields): void {
    const known = this.byId.get(message.id)
    if (!known) this.add(message)
    else if (known.message.id === message.id) known.message = message
  }

  /** Takes back that message and all after it. Says whether there is such a message. */
  rewindTo(id: unknown): boolean {
    const index = this.entries.indexOf(this.byId.get(id) as Entry)
    if (index >= 0) this.removeFrom(index)
    return index >= 0
  }

  /** The list after masking or compression. Its messages may have new ids, and those that it lacks stay in the history. */
  replaceWith(listed: readonly Fields[]): void {
    this.dropCopies(listed)
    const candidates = groupBy(listed.every(({ id }) => this.byId.has(id)) ? [] : this.entries, ({ message }) =>
      likenessOf(message),
    )
    for (const message of listed.toReversed()) {
      const original = this.byId.get(message.id) ?? candidates.get(likenessOf(message))?.pop()
      if (original) this.byId.set(message.id, original)
    }
    const added = listed.filter(({ id }) => !this.byId.has(id))
    const summary = listed.findLast((message) => summaryOf(message) && !this.byId.get(message.id)?.beside)
    const others = listed.filter((message) => message !== summary)
    const kept = others.flatMap(({ id }) => this.byId.get(id) ?? [])
    // With no history before it, the list is all there is.
    if (!summary || this.entries.length === 0) {
      for (const message of added) this.add(message)
      if (summary) (this.byId.get(summary.id) as Entry).beside = { kept: [], added: [] }
    } else {
      const entry = this.byId.get(summary.id) ?? this.add(summary)
      entry.beside = { kept, added: added.filter((message) => message !== summary) }
      // What was put back is no message, but later lists name it.
      for (const message of entry.beside.added) this.byId.set(message.id, { message })
    }
  }

  /** Before some lists, each of its messages is written once more under a new id. */
  private dropCopies(listed: readonly Fields[]): void {
    const start = this.entries.length - listed.length
    if (start <= 0 || !listed.every(({ id }, index) => this.entries[start + index]?.message.id === id)) return
    const earlier = new Set(this.entries.slice(0, start).map(({ message }) => likenessOf(message)))
    if (listed.some((message) => summaryOf(message) || earlier.has(likenessOf(message)))) this.removeFrom(start)
  }

  private add(message: Fields): Entry {
    const entry = { message }
    this.entries.push(entry)
    if (message.id !== undefined) this.byId.set(message.id, entry)
    return entry
  }

  private removeFrom(index: number): void {
    const removed = new Set(this.entries.splice(index))
    for (const [id, entry] of this.byId) if (removed.has(entry)) this.byId.delete(id)
  }
}
