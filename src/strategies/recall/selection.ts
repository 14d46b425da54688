import { layOut, type Piece } from '../fit-to-budget.js'
import type { Omission } from '../strategy.js'
import type { Day, Entry, Passage } from './catalogue.js'

interface Kept {
  /** What it has been charged, its date line aside. */
  tokens: number
  /** The indices of its passages; absent once it is kept whole. */
  excerpts?: number[]
}

/** What has been picked for one context, and the exact price of adding to it. */
export class Selection {
  used = 0
  private readonly kept = new Map<Entry, Kept>()
  private readonly days = new Set<Day>()

  constructor(private readonly passages: readonly Passage[]) {}

  /** The total at which a share of the room that is left has been spent. */
  limitFor(share: number, budget: number): number {
    return Math.min(budget, this.used + (budget - this.used) * share)
  }

  /** Keeps the whole item, if the total then stays within `limit`. */
  takeWhole(entry: Entry, limit: number): boolean {
    const { tokens } = entry.item
    if (!this.charge(entry, tokens - (this.kept.get(entry)?.tokens ?? 0), limit)) return false
    this.kept.set(entry, { tokens })
    return true
  }

  /** Keeps the passage, if the total then stays within `limit`. */
  take(index: number, limit: number): boolean {
    const passage = this.passages[index]
    if (!passage) return false
    const { entry } = passage
    if (!entry.heading) return this.takeWhole(entry, limit)
    const { tokens: charged, excerpts } = this.kept.get(entry) ?? { tokens: 0, excerpts: [] as number[] }
    if (!excerpts || excerpts.includes(index)) return true
    const tokens = (charged || entry.heading.tokens) + passage.tokens
    const isLast = excerpts.length + 1 === entry.end - entry.start
    if ((isLast || tokens >= entry.item.tokens) && this.takeWhole(entry, limit)) return true
    if (!this.charge(entry, tokens - charged, limit)) return false
    excerpts.push(index)
    this.kept.set(entry, { tokens, excerpts })
    return true
  }

  hasWhole(entry: Entry): boolean {
    const kept = this.kept.get(entry)
    return kept !== undefined && !kept.excerpts
  }

  /** Why an item is not there whole, given the lowest score that got in. */
  omissionOf(entry: Entry, scores: Float64Array, bar: number): Omission {
    const { start, end } = entry
    const items = [entry.item]
    const kept = new Set(this.kept.get(entry)?.excerpts)
    if (kept.size === end - start) return { items, cause: 'shed', detail: 'It fitted the budget only in passages.' }
    let score = 0
    for (let index = start; index < end; index++) if (!kept.has(index)) score = Math.max(score, scores[index] ?? 0)
    const subject = kept.size > 0 ? `With ${kept.size} of its ${end - start} passages kept, the best of the rest` : 'It'
    if (score >= bar) return { items, cause: 'shed', detail: `${subject} did not fit the budget.` }
    return { items, cause: 'not-selected', detail: `${subject} scored under the bar.`, score, bar }
  }

  blocks(): string[] {
    const pieces: Piece[] = []
    for (const start of new Int32Array([...this.kept.keys()].map((entry) => entry.start)).sort()) {
      const entry = this.passages[start]?.entry
      if (!entry) continue
      const excerpts = this.kept.get(entry)?.excerpts
      pieces.push(excerpts && entry.heading ? { text: entry.heading.text, dateLine: entry.item.dateLine } : entry.item)
      for (const index of excerpts?.sort((a, b) => a - b) ?? []) pieces.push({ text: this.passages[index]?.text ?? '' })
    }
    return layOut(pieces)
  }

  private charge({ day }: Entry, tokens: number, limit: number): boolean {
    const total = this.used + tokens + (day && !this.days.has(day) ? day.tokens : 0)
    if (total > limit) return false
    this.used = total
    if (day) this.days.add(day)
    return true
  }
}
