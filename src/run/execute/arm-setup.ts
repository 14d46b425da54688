import { replay } from '../../replay/replay.js'
import { type BudgetedQuery, type ReplayPlan, windowBudget } from '../../replay/replay-plan.js'
import type { ProbeFacts } from '../../scoring/probe-facts.js'
import { type Arm, budgetOf, labelOf } from '../../store/arm.js'
import { RECORDED, recorded, restored } from '../../strategies/built-in/recorded.js'
import type { Strategy } from '../../strategies/strategy.js'
import { groupBy, smallest } from '../../support/collections.js'
import { placeWithTrims } from '../../turns/place-compactions.js'
import type { SessionWork } from './session-work.js'

/** `summarize` stands in place of the run's summarizer. */
type Pass = Pick<ReplayPlan, 'strategy' | 'capacity' | 'atTurn' | 'atProbe' | 'probes'> &
  Partial<Pick<ReplayPlan, 'summarize'>>

/** How one strategy meets one session: in which replays, with what budgets, and on which probes. */
export interface ArmSetup {
  /** None where the arm does not apply to the session. */
  passes: Pass[]
  /** Why the probes that are in no pass do not apply. */
  reason?: string
}

const NOT_RECORDED = 'It is planted, or no readable compaction came before it.'

export function armSetups(work: SessionWork): (arm: Arm) => Promise<ArmSetup> {
  const { session, settings, countTokens, strategies, probes } = work
  const reserved = settings.outputReserve + countTokens(session.system ?? '')
  // An arm with no window still needs one to cut its queries by.
  const widest = windowBudget(Math.max(...settings.windows), reserved, countTokens)
  let recordedSizes: Promise<Map<ProbeFacts, number>> | undefined

  return async (arm) => {
    const budget = budgetOf(arm)
    if (budget.kind === 'recorded') {
      const pass = recordedPass(work, widest.withBudget, arm.strategy === RECORDED ? recorded : restored)
      return { passes: [pass], reason: NOT_RECORDED }
    }
    const strategy = strategies.find((one) => one.settings.label === labelOf(arm))?.strategy
    if (!strategy) throw new Error(`The run has no strategy "${arm.strategy}".`)
    if (budget.kind === 'matched') {
      recordedSizes ??= contextSizes(work, recordedPass(work, widest.withBudget))
      return { passes: heldToSizes(strategy, await recordedSizes, widest.withBudget), reason: NOT_RECORDED }
    }

    const { window } = budget
    const { capacity, withBudget } = windowBudget(window, reserved, countTokens)
    if (capacity > 0)
      return {
        passes: [{ strategy, capacity, probes, atTurn: withBudget, atProbe: (_facts, query) => withBudget(query) }],
      }
    const message = `${session.id} is not applicable at window ${window}: its system prompt leaves no room. Raise --window.`
    work.emit({ type: 'warning', message })
    return { passes: [], reason: `The system prompt and the output reserve leave no room in a window of ${window}.` }
  }
}

function recordedPass(
  { session, timeline, probes }: SessionWork,
  withBudget: (query: string) => BudgetedQuery,
  make: typeof restored = recorded,
): Required<Pass> {
  const compactions = placeWithTrims(session, timeline)
  const summaries = compactions.filter(({ isTrim }) => !isTrim).map(({ after }) => after.summary ?? '')
  return {
    strategy: make(compactions, timeline.turns),
    capacity: Infinity,
    probes: probes.filter(({ probe, turn }) => {
      const last = compactions.findLast((one) => one.turn <= turn)
      return probe.origin !== 'planted' && (last?.isTrim || last?.after.summary)
    }),
    atTurn: withBudget,
    atProbe: (_facts, query) => withBudget(query),
    summarize: async () => summaries.shift() ?? '',
  }
}

async function contextSizes(work: SessionWork, pass: Required<Pass>): Promise<Map<ProbeFacts, number>> {
  const sizes = new Map<ProbeFacts, number>()
  await replay({ ...work, ...pass, atTurn: undefined }, (facts, outcome) => {
    if (outcome.status === 'ok') sizes.set(facts, outcome.tokens)
  })
  return sizes
}

/**
 * A strategy that summarises plans for one capacity, yet `recorded` grows tenfold between compactions. So probes whose
 * budgets are within a factor of two share a replay, at the smallest of them.
 */
function heldToSizes(
  strategy: Strategy,
  sizes: ReadonlyMap<ProbeFacts, number>,
  withBudget: (query: string) => BudgetedQuery,
): Pass[] {
  const least = Math.max(1, smallest(sizes.values()))
  return [...groupBy(sizes, ([, size]) => Math.floor(Math.log2(size / least))).values()].map((band) => ({
    strategy,
    capacity: smallest(band.map(([, size]) => size)),
    probes: band.map(([facts]) => facts),
    atProbe: (facts, query) => ({ query: withBudget(query).query, budget: sizes.get(facts) ?? 0 }),
  }))
}
