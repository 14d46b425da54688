import type { ProbeFacts } from '../scoring/probe-facts.js'
import { contextHolds, summaryHolds } from '../scoring/retention.js'
import type { Context, Setting } from '../strategies/strategy.js'
import { memoize } from '../support/collections.js'
import type { Piece } from '../text/corpus.js'
import { overrun } from './ask-strategy.js'
import { ContextMeter } from './context-meter.js'
import type { BudgetedQuery, ReplayPlan } from './replay-plan.js'

/** Looks for a probe's answer in the context for the session's own query, which the probes of one moment share. */
export class Unprompted {
  /** The pieces are absent where the context could not be had. */
  private moment?: { turn: number; pieces?: readonly Piece[]; summary?: string }
  private assembling?: { needsModel: boolean }
  /** By a request's text, which is too long to copy into a key, and then by the rest of it. */
  private readonly repliesTo = memoize((_text: string) => new Map<string, string>())
  private readonly meter: ContextMeter

  constructor(private readonly plan: ReplayPlan) {
    this.meter = new ContextMeter(plan.countTokens)
  }

  /** The extra context can have only replies that the replay has had before, unless a request is `essential`. */
  guard(summarize: Setting['summarize']): Setting['summarize'] {
    return async (request) => {
      const [replies, key] = [this.repliesTo(request.text), `${request.maxTokens} ${request.system}`]
      if (!this.assembling || (request.essential && !replies.has(key))) replies.set(key, await summarize(request))
      const reply = replies.get(key)
      if (reply !== undefined) return reply
      if (this.assembling) this.assembling.needsModel = true
      throw new Error('No model is called for the measure `unprompted`.')
    }
  }

  async holds(facts: ProbeFacts, assemble: (asked: BudgetedQuery) => Promise<Context>): Promise<boolean | undefined> {
    const { turn, literal } = facts
    if (!literal) return undefined
    if (this.moment?.turn !== turn) {
      const asked = this.plan.atProbe(facts, this.plan.timeline.queries[turn + 1] ?? '')
      const assembling = { needsModel: false }
      this.assembling = assembling
      // The probe's own result stands whatever happens here, and a fault of the strategy shows at the next turn.
      const context = await assemble(asked).catch(() => undefined)
      this.assembling = undefined
      const pieces = context && !assembling.needsModel ? this.piecesOf(context, asked) : undefined
      this.moment = { turn, pieces, summary: pieces?.find(({ text }) => text === context?.summary?.block)?.normalised }
    }
    const { pieces, summary = '' } = this.moment
    return pieces && (contextHolds(pieces, literal) || summaryHolds(summary, literal))
  }

  private piecesOf(context: Context, asked: BudgetedQuery): readonly Piece[] {
    const { strategy, corpus } = this.plan
    const { blocks, refused } = context
    const overran = overrun(strategy, context, this.meter.measure(blocks).tokens, asked)
    return refused || overran ? [] : corpus.listOf(blocks)
  }
}
