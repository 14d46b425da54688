import type { CountTokens } from '../../text/tokenizer.js'
import { isToolCall, type Turn } from '../../turns/turn.js'
import { type DatedText, layOut } from '../fit-to-budget.js'
import type { Omission } from '../strategy.js'
import { BestFirst } from './best-first.js'
import type { CutItem, Passage } from './catalogue.js'
import type { RecallParameters } from './parameters.js'
import { type CountedText, intoBlocks } from './passages.js'
import { RecallIndex } from './recall-index.js'

interface RecallOptions {
  /** Only items with a lower position are picked from. By default all are. */
  beforePosition?: number
  /** Items from this position on are served first, whatever they score, with up to this share of the budget. */
  recent?: { fromPosition: number; share: number }
}

interface Recalled {
  blocks: string[]
  /** Covers each item that could have been picked and is not there whole. Call it before the next `add`. */
  omissions(): Iterable<Omission>
}

/** Once so many passages have not fitted, what room is left is not worth a walk through all of history. */
const MOST_MISFITS = 64
/** Older instructions than these compete for a place like any other passage. */
const MOST_INSTRUCTIONS = 100

/** Indexes turns as they arrive, and fills a budget with the parts of them that best serve a query. */
export class Recall {
  private readonly index: RecallIndex
  private readonly instructions: number[] = []
  private readonly queue = new BestFirst()

  constructor(
    countTokens: CountTokens,
    private readonly parameters: RecallParameters,
  ) {
    const cut = intoBlocks(parameters.passageTokens)(parameters.wholeMessageTokens)
    this.index = new RecallIndex(cut, countTokens, parameters)
  }

  add(turn: Turn): void {
    for (const passage of this.index.add(turn)) if (isInstruction(passage)) this.instructions.push(passage.index)
  }

  recall(query: string, budget: number, { beforePosition = Infinity, recent }: RecallOptions = {}): Recalled {
    const { items, passages } = this.index
    const countBefore = (position: number): number => items.findLastIndex(({ item }) => item.position < position) + 1
    const count = countBefore(beforePosition)
    const last = items[count - 1]
    if (!last || last.tokensSoFar <= budget) {
      return { blocks: layOut(items.slice(0, count).map(({ item }) => item)), omissions: () => [] }
    }

    const scores = this.index.score(query, this.parameters, last.end)
    const selection = new Selection(passages)
    if (recent) {
      const newest = items.slice(countBefore(recent.fromPosition), count)
      const limit = selection.limitFor(recent.share, budget)
      for (const cut of newest.toReversed()) selection.takeWhole(cut, limit)
      this.fill(selection, scores, newest[0]?.start ?? last.end, limit)
    }
    this.takeInstructions(selection, scores, selection.limitFor(this.parameters.instructionShare, budget))
    const bar = this.fill(selection, scores, 0, budget)

    const omissions = (): Omission[] => {
      // Scored again, since a later query may have reused the array.
      const again = this.index.score(query, this.parameters, last.end)
      const lost = items.slice(0, count).filter((cut) => !selection.hasWhole(cut))
      return lost.map((cut) => selection.omissionOf(cut, again, bar))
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
      const cut = this.index.passages[index]?.parent
      if (cut && !cut.isWhole && !isToolCall(cut.item)) selection.takeWhole(cut, wholeLimit)
      if (!selection.take(index, limit)) misfits++
      if (selection.used !== usedBefore) bar = scores[index] ?? 0
    }
    return bar
  }
}

const COMMAND = /(?:[.!:;,\n] ?|\b(?:please|and|but|so) )(?:always|never|do not|don['’]?t|avoid|only|make sure)\b/i
const RULE = /\b(?:from now on|going forward|in future|must|mustn['’]t|not allowed|under no circumstances)\b/i

/** Whether the user seems to lay down a rule here. It knows English wording only. */
function isInstruction({ text, parent: { item } }: Passage): boolean {
  return !isToolCall(item) && item.role === 'user' && (COMMAND.test(text) || RULE.test(text))
}

interface Kept {
  /** What it has been charged, its date line aside. */
  tokens: number
  /** The indices of its passages; absent once it is kept whole. */
  excerpts?: number[]
}

/** What has been picked for one context, and the exact price of adding to it. */
class Selection {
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
    const pieces: DatedText[] = []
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
