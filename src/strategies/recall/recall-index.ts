import type { CountTokens } from '../../text/tokenizer.js'
import { isToolCall, type Turn } from '../../turns/turn.js'
import { layOut } from '../fit-to-budget.js'
import type { Omission } from '../strategy.js'
import { BestFirst } from './best-first.js'
import { Catalogue, isInstruction } from './catalogue.js'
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
/** Older instructions than these compete for a place like any other passage. */
const MOST_INSTRUCTIONS = 100

/** Indexes turns as they arrive, and fills a budget with the parts of them that best serve a query. */
export class RecallIndex {
  private readonly catalogue: Catalogue
  private readonly scorer: Scorer
  private readonly instructions: number[] = []
  private readonly queue = new BestFirst()

  constructor(
    countTokens: CountTokens,
    private readonly parameters: RecallParameters,
  ) {
    this.catalogue = new Catalogue(countTokens, parameters)
    this.scorer = new Scorer(parameters)
  }

  add(turn: Turn): void {
    for (const item of turn.items) {
      for (const passage of this.catalogue.add(item)) {
        this.scorer.add(passage)
        if (isInstruction(item, passage.text)) this.instructions.push(passage.index)
      }
    }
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
      const limit = selection.limitFor(recent.share, budget)
      for (const entry of newest.toReversed()) selection.takeWhole(entry, limit)
      this.fill(selection, scores, newest[0]?.start ?? last.end, limit)
    }
    this.takeInstructions(selection, scores, selection.limitFor(this.parameters.instructionShare, budget))
    const bar = this.fill(selection, scores, 0, budget)

    const omissions = (): Omission[] => {
      // Scored again, since a later query may have reused the array.
      const again = this.scorer.score(query, last.end)
      const lost = entries.slice(0, count).filter((entry) => !selection.hasWhole(entry))
      return lost.map((entry) => selection.omissionOf(entry, again, bar))
    }
    return { blocks: selection.blocks(), omissions }
  }

  private takeInstructions(selection: Selection, scores: Float64Array, limit: number): void {
    const bestFirst = this.instructions
      .filter((index) => index < scores.length)
      .slice(-MOST_INSTRUCTIONS)
      .sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0))
    for (const index of bestFirst) selection.take(index, limit)
  }

  /** Takes the passages from `start` on, best first. Returns the lowest score that won a place. */
  private fill(selection: Selection, scores: Float64Array, start: number, limit: number): number {
    const wholeLimit = selection.limitFor(this.parameters.wholeShare, limit)
    let bar = 0
    let misfits = 0
    this.queue.reset(scores, start)
    for (let index = this.queue.next(); index !== undefined && misfits < MOST_MISFITS; index = this.queue.next()) {
      const usedBefore = selection.used
      const entry = this.catalogue.passages[index]?.entry
      if (entry?.heading && !isToolCall(entry.item)) selection.takeWhole(entry, wholeLimit)
      if (!selection.take(index, limit)) misfits++
      if (selection.used !== usedBefore) bar = scores[index] ?? 0
    }
    return bar
  }
}
