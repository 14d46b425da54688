import type { CountTokens } from '../../tokens/tokenizer.js'
import type { Turn } from '../../turns/turn.js'
import { layOut } from '../lay-out.js'
import type { Omission } from '../strategy.js'
import { BestFirst } from './best-first.js'
import { Catalogue, type Entry } from './catalogue.js'
import type { RecallParameters } from './parameters.js'
import { Scorer } from './scorer.js'
import { Selection } from './selection.js'

export { RECALL_DEFAULTS, type RecallParameters } from './parameters.js'

export interface RecallOptions {
  /** Only items with a lower position are picked from. By default all are. */
  beforePosition?: number
  /** Items from this position on are served first, whatever they score, with up to this share of the budget. */
  recent?: { fromPosition: number; share: number }
}

export interface Recall {
  blocks: string[]
  /** Covers each item that could have been picked and is not there whole. Call it before the next `add`. */
  omissions(): Iterable<Omission>
}

/** Once so many passages have not fitted, what room is left is not worth a walk through all of history. */
const MOST_MISFITS = 64

/** Indexes turns as they arrive, and fills a budget with the parts of them that best serve a query. */
export class RecallIndex {
  private readonly catalogue: Catalogue
  private readonly scorer: Scorer
  private readonly queue = new BestFirst()

  constructor(countTokens: CountTokens, parameters: RecallParameters) {
    this.catalogue = new Catalogue(countTokens, parameters)
    this.scorer = new Scorer(parameters)
  }

  add(turn: Turn): void {
    for (const item of turn.items) this.scorer.add(this.catalogue.add(item))
  }

  recall(query: string, budget: number, { beforePosition = Infinity, recent }: RecallOptions = {}): Recall {
    const { entries, passages } = this.catalogue
    const count = this.catalogue.countBefore(beforePosition)
    const last = entries[count - 1]
    if (!last || last.tokensSoFar <= budget) {
      return { blocks: layOut(entries.slice(0, count).map(({ item }) => item)), omissions: () => [] }
    }

    const scores = this.scorer.score(query, last.end)
    const selection = new Selection(passages)
    if (recent) {
      const newest = entries.slice(this.catalogue.countBefore(recent.fromPosition), count)
      const limit = budget * Math.min(1, recent.share)
      for (const entry of newest.toReversed()) selection.takeWhole(entry, limit)
      this.fill(selection, scores, newest[0]?.start ?? last.end, limit)
    }
    const bar = this.fill(selection, scores, 0, budget)
    return {
      blocks: selection.blocks(),
      omissions: () => {
        // Scored again, since a later query has reused the array.
        const again = this.scorer.score(query, last.end)
        return entries.slice(0, count).flatMap((entry) => omissionOf(entry, selection.missing(entry), again, bar))
      },
    }
  }

  /** Takes the passages from `start` on, best first. Returns the lowest score that was taken. */
  private fill(selection: Selection, scores: Float64Array, start: number, limit: number): number {
    let bar = 0
    let misfits = 0
    this.queue.reset(scores, start)
    for (let index = this.queue.next(); index !== undefined && misfits < MOST_MISFITS; index = this.queue.next()) {
      if (!selection.take(index, limit)) misfits++
      else if (misfits === 0) bar = scores[index] ?? 0
    }
    return bar
  }
}

function omissionOf({ item, start, end }: Entry, missing: number[], scores: Float64Array, bar: number): Omission[] {
  if (missing.length === 0) return []
  const score = missing.reduce((best, index) => Math.max(best, scores[index] ?? 0), 0)
  const kept = end - start - missing.length
  const subject = kept > 0 ? `${kept} of its ${end - start} passages were kept; the best of the rest` : 'It'
  if (score >= bar) return [{ items: [item], cause: 'shed', detail: `${subject} did not fit in the budget.` }]
  return [{ items: [item], cause: 'not-selected', detail: `${subject} scored under the bar.`, score, bar }]
}
