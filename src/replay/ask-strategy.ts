import { type Context, type Memory, type Moment, type Strategy, StrategyFailed } from '../strategies/strategy.js'
import { leadIn } from '../turns/turn.js'
import type { BudgetedQuery, ReplayPlan } from './replay-plan.js'

/** The moment before a turn. */
export function turnMoment({ timeline, capacity }: ReplayPlan, turn: number): Moment {
  return { pending: leadIn(timeline.turns[turn]?.items ?? []), room: capacity }
}

/** The moment of a probe after `turn`. With the session's own query, someone asks only if the next turn has them speak. */
export function probeMoment(
  plan: ReplayPlan,
  turn: number,
  { query, budget }: BudgetedQuery,
  isOwnQuery: boolean,
): Moment {
  const speaks = plan.timeline.turns[turn + 1]?.messages.some(({ role, content }) => role === 'user' && content.trim())
  const question = speaks || !isOwnQuery ? query : undefined
  return { question, room: plan.atTurn ? plan.capacity : budget + plan.countTokens(question ?? '') }
}

/** A context that the rest of the harness can rely on, whoever wrote the strategy. */
export async function assemble(memory: Memory, { query, budget }: BudgetedQuery, moment: Moment): Promise<Context> {
  const context = await memory.assemble(query, budget, moment)
  if (!Array.isArray(context?.blocks) || context.blocks.findIndex((block) => typeof block !== 'string') >= 0)
    throw new TypeError('assemble() has to return { blocks: string[] }.')
  const block: unknown = context.summary?.block
  if (block !== undefined && typeof block !== 'string')
    throw new StrategyFailed(
      "The strategy's summary.block is not a string. Give the one of its blocks that is the summary.",
    )
  return context
}

/** How a context of so many tokens passes its budget, if it does. */
export function overrun(
  { ignoresWindow }: Strategy,
  { request }: Context,
  tokens: number,
  asked: BudgetedQuery,
): string | undefined {
  const { budget, otherTokens = 0 } = { ...asked, ...request }
  if (ignoresWindow || tokens + otherTokens <= budget) return undefined
  return `It overran its budget: ${tokens + otherTokens} tokens of ${budget}.`
}
