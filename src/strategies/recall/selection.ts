import { layOut, type Piece } from '../fit-to-budget.js'
import type { Omission } from '../strategy.js'
import type { CutItem, Passage } from './catalogue.js'
import type { CountedText } from './passages.js'

interface Kept {
  /** What it has been charged, its date line aside. */
  tokens: number
  /** The indices of its passages; absent once it is kept whole. */
  excerpts?: number[]
}

/** What has been picked for one context, and the exact price of adding to it. */
export class Selection {
  used = 0
  private readonly kept = new Map<CutItem, Kept>()
  private readonly days = new Set<CountedText>()

  constructor(private readonly passages: readonly Passage[]) {}

  /** The total at which a share of the room that is left has been spent. */
  limitFor(share: number, budget: number): number {
    return Math.min(budget, this.used + (budget - this.used) * share)
  }

  /** Keeps the whole item, if the total then stays within `limit`. */
  takeWhole(cut: CutItem, limit: number): boolean {
    const { tokens } = cut.item
    if (!this.charge(cut, tokens - (this.kept.get(cut)?.tokens ?? 0), limit)) return false
    this.kept.set(cut, { tokens })
    return true
  }

  /** Keeps the passage, if the total then stays within `limit`. */
  take(index: number, limit: number): boolean {
    const passage = this.passages[index]
    if (!passage) return false
    const cut = passage.parent
    if (cut.isWhole) return this.takeWhole(cut, limit)
    const { tokens: charged, excerpts } = this.kept.get(cut) ?? { tokens: 0, excerpts: [] as number[] }
    if (!excerpts || excerpts.includes(index)) return true
    const tokens = (charged || cut.heading.tokens) + passage.tokens
    const isLast = excerpts.length + 1 === cut.end - cut.start
    if ((isLast || tokens >= cut.item.tokens) && this.takeWhole(cut, limit)) return true
    if (!this.charge(cut, tokens - charged, limit)) return false
    excerpts.push(index)
    this.kept.set(cut, { tokens, excerpts })
    return true
  }

  hasWhole(cut: CutItem): boolean {
    const kept = this.kept.get(cut)
    return kept !== undefined && !kept.excerpts
  }

  /** Why an item is not there whole, given the lowest score that got in. */
  omissionOf(cut: CutItem, scores: Float64Array, bar: number): Omission {
    const { start, end } = cut
    const items = [cut.item]
    const kept = new Set(this.kept.get(cut)?.excerpts)
    if (kept.size === end - start) return { items, cause: 'shed', detail: 'It fitted the budget only in passages.' }
    let score = 0
    for (let index = start; index < end; index++) if (!kept.has(index)) score = Math.max(score, scores[index] ?? 0)
    const subject = kept.size > 0 ? `With ${kept.size} of its ${end - start} passages kept, the best of the rest` : 'It'
    if (score >= bar) return { items, cause: 'shed', detail: `${subject} did not fit the budget.` }
    return { items, cause: 'not-selected', detail: `${subject} scored under the bar.`, score, bar }
  }

  blocks(): string[] {
    const pieces: Piece[] = []
    for (const start of new Int32Array([...this.kept.keys()].map((cut) => cut.start)).sort()) {
      const cut = this.passages[start]?.parent
      if (!cut) continue
      const excerpts = this.kept.get(cut)?.excerpts
      pieces.push(excerpts ? { text: cut.heading.text, dateLine: cut.item.dateLine } : cut.item)
      for (const index of excerpts?.sort((a, b) => a - b) ?? []) pieces.push({ text: this.passages[index]?.text ?? '' })
    }
    return layOut(pieces)
  }

  private charge({ day }: CutItem, tokens: number, limit: number): boolean {
    const total = this.used + tokens + (day && !this.days.has(day) ? day.tokens : 0)
    if (total > limit) return false
    this.used = total
    if (day) this.days.add(day)
    return true
  }
}
