import { type Asked, type ReplayPlan, replay } from '../replay/replay.js'
import { windowBudget } from '../replay/window-budget.js'
import type { ProbeFacts } from '../scoring/probe-facts.js'
import { type Arm, AT_RECORDED } from '../store/records.js'
import { placeCompactions, RECORDED, recorded } from '../strategies/recorded.js'
import type { SessionContext } from './contexts.js'

/** How one strategy meets one session: with what budgets, and on which probes. */
export interface ArmSetup extends Pick<ReplayPlan, 'strategy' | 'capacity' | 'atTurn' | 'atProbe' | 'probes'> {
  /** In place of the run's summarizer. */
  summarize?: ReplayPlan['summarize']
  /** Why the session's other probes do not apply. */
  reason?: string
}

/** Returns a function that gives an arm's setup, or the reason why it does not apply to the session at all. */
export function armSetups(context: SessionContext): (arm: Arm) => Promise<ArmSetup | string> {
  const { session, manifest, countTokens, strategies, probes } = context
  const reserved = manifest.settings.outputReserve + countTokens(session.system ?? '')
  // An arm with no window still needs one to cut its queries by.
  const widest = windowBudget(Math.max(...manifest.settings.windows), reserved, countTokens)
  let recordedSizes: Promise<Map<ProbeFacts, number>> | undefined

  return async ({ strategy: label, window }) => {
    if (label === RECORDED) return recordedSetup(context, widest.ask)
    const strategy = strategies.get(window === undefined ? label.slice(0, -AT_RECORDED.length) : label)
    if (!strategy) throw new Error(`The run has no strategy "${label}".`)

    if (window === undefined) {
      const real = recordedSetup(context, widest.ask)
      recordedSizes ??= contextSizes(context, real)
      const sizes = await recordedSizes
      if (sizes.size === 0) return real.reason
      const atProbe = (facts: ProbeFacts): Asked => ({
        query: widest.ask(facts.query).query,
        budget: sizes.get(facts) ?? 0,
      })
      // A strategy that keeps a summary must have room enough for the smallest of the budgets.
      return { strategy, capacity: Math.min(...sizes.values()), probes: real.probes, atProbe, reason: real.reason }
    }

    const { capacity, ask } = windowBudget(window, reserved, countTokens)
    if (capacity > 0) return { strategy, capacity, probes, atTurn: ask, atProbe: ({ query }) => ask(query) }
    const reason = `The system prompt and the output reserve leave no room in a window of ${window}.`
    context.warn(
      `${session.id} is not applicable at window ${window}: its system prompt leaves no room. Raise --window.`,
    )
    return reason
  }
}

function recordedSetup(
  { session, timeline, probes }: SessionContext,
  ask: (query: string) => Asked,
): Required<ArmSetup> {
  const compactions = placeCompactions(session.compactions ?? [], timeline)
  const summaries = compactions.map(({ summary }) => summary ?? '')
  return {
    strategy: recorded(compactions),
    capacity: Infinity,
    probes: probes.filter(
      ({ probe, turn }) => probe.origin !== 'planted' && compactions.findLast((one) => one.turn <= turn)?.summary,
    ),
    atTurn: ask,
    atProbe: ({ query }) => ask(query),
    summarize: async () => summaries.shift() ?? '',
    reason: 'It is planted, or no readable compaction came before it.',
  }
}

async function contextSizes(context: SessionContext, setup: Required<ArmSetup>): Promise<Map<ProbeFacts, number>> {
  const sizes = new Map<ProbeFacts, number>()
  await replay({ ...context, ...setup, atTurn: undefined }, (facts, outcome) => {
    if (outcome.status === 'ok') sizes.set(facts, outcome.tokens)
  })
  return sizes
}
