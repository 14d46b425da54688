import type { ProbeFacts } from '../scoring/probe-facts.js'
import type { Setting, Strategy } from '../strategies/strategy.js'
import { memoize } from '../support/collections.js'
import type { Corpus } from '../text/corpus.js'
import { type CountTokens, cutToTokens } from '../text/tokenizer.js'
import type { Timeline } from '../turns/timeline.js'

/** A query as the strategy gets it, and the budget that goes with it. */
export interface BudgetedQuery {
  query: string
  budget: number
}

export interface ReplayPlan extends Setting {
  timeline: Timeline
  strategy: Strategy
  /** Absent where there is a budget only at the probes. The replay then ends at the last of them, with no totals. */
  atTurn?(query: string): BudgetedQuery
  probes: readonly ProbeFacts[]
  atProbe(facts: ProbeFacts, query: string): BudgetedQuery
  /** In seconds. Without it the prompt cache never expires. */
  promptCacheTtl?: number | 'never'
  /** Stands for `summarize` in the calls that are made for a probe. */
  summarizeForProbe?: ReplayPlan['summarize']
  signal?: AbortSignal
  corpus: Corpus
}

interface WindowBudget {
  /** The window less the output reserve and the system prompt. Not positive where they leave no room. */
  capacity: number
  /** Cuts the query to a quarter of the window, and takes it off the budget. */
  withBudget(query: string): BudgetedQuery
}

export function windowBudget(window: number, reserved: number, countTokens: CountTokens): WindowBudget {
  const capacity = window - reserved
  const withBudget = memoize((whole: string): BudgetedQuery => {
    const query = cutToTokens(whole, Math.floor(window / 4), countTokens)
    return { query, budget: Math.max(0, capacity - countTokens(query)) }
  })
  return { capacity, withBudget }
}
