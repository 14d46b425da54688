import { type SummaryCall, wasSent } from '../scoring/find-loss.js'
import type { ProbeFacts } from '../scoring/probe-facts.js'
import { contextHolds, holds } from '../scoring/retention.js'
import type { Memory } from '../strategies/strategy.js'
import type { BudgetedQuery, ReplayPlan } from './replay-plan.js'

/** A strategy may refuse an empty summary. */
const SHORTEST_SUMMARY = '.'

/** Whether an answer would be retained had the summarizer taken no room, and lost nothing that it was shown. */
export class Ceiling {
  private twin?: Memory
  private observed = 0
  private readonly shownToTwin = new Set<string>()

  constructor(private readonly plan: ReplayPlan) {}

  /** Nothing for a probe that `retained` does not apply to, or where nothing is known to summarise. */
  async holds(
    facts: ProbeFacts,
    asked: BudgetedQuery,
    memory: Memory,
    calls: readonly SummaryCall[],
    retained?: boolean,
  ): Promise<boolean | undefined> {
    const { literal } = facts
    if (!literal || !(memory.hasNoEffects || calls.length > 0)) return undefined
    if (retained || calls.length === 0) return retained
    const { corpus } = this.plan
    const has = (text: string): boolean => holds(corpus.pieceOf(text).normalised, literal)
    // Users' code may have effects of its own, so it is never played twice, and its summaries keep their room.
    if (!memory.hasNoEffects) return calls.some((call) => wasSent(call, has))

    const twin = await this.twinAfter(facts.turn)
    for (const request of this.shownToTwin) if (has(request)) return true
    const { blocks, refused } = await twin.assemble(asked.query, asked.budget)
    return !refused && contextHolds(corpus.listOf(blocks), literal)
  }

  /** A second replay, in which summaries leave all the room to the history: in the context, and in the next request. */
  private async twinAfter(turn: number): Promise<Memory> {
    const { strategy, timeline, capacity, countTokens, prompt, system, summaryTokens, shortSummaries } = this.plan
    const summarize = async ({ text }: { text: string }): Promise<string> => {
      this.shownToTwin.add(text)
      return SHORTEST_SUMMARY
    }
    this.twin ??= strategy.start({ capacity, countTokens, prompt, system, summaryTokens, shortSummaries, summarize })
    for (const next of timeline.turns.slice(this.observed, turn + 1)) await this.twin.observe(next)
    this.observed = turn + 1
    return this.twin
  }
}
