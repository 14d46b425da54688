import { cacheShares } from '../../models/cost/prices.js'
import { type Arm, armKey } from '../../store/arm.js'
import type { ProbeRow, Run } from '../../store/load-run.js'
import type { ReplayRecord, ReplayTotals } from '../../store/records.js'
import { groupBy, mean, memoizeWeakly, sum } from '../../support/collections.js'
import { METRIC_NAMES, METRICS, type Shares } from '../metrics.js'
import { measure } from './measure.js'

/** What one strategy did at one window. Counts and costs are totals for one repeat. What is not known is absent. */
export interface Measures extends Shares {
  sessions: number
  /** The probes that apply, of every kind. */
  probes: number
  /** Rows that failed or have not run. */
  errors: number
  refused: number
  /** The mean for a probe. */
  contextTokens?: number
  replayTokens?: number
  /** `replayTokens` weighed by what a prompt cache charges for them. */
  cachedReplayTokens?: number
  refusedTurns?: number
  /** Of a message function's outputs, for turns and probes, those that its provider would reject. */
  invalidOutputs?: number
  summarizations?: number
  summarizerTokens?: number
  totalTokens?: number
  costUsd?: number
  cachedCostUsd?: number
}

export interface ArmSummary extends Arm, Measures {}

export interface ArmRows extends Arm {
  rows: ProbeRow[]
  replays: ReplayRecord[]
}

// The CSVs, the page and the terminal each ask for these, and a run does not change once it is loaded.
export const rowsByArm = memoizeWeakly(({ manifest, rows, replays }: Run): readonly ArmRows[] => {
  const [rowsOf, replaysOf] = [groupBy(rows, armKey), groupBy(replays, armKey)]
  return manifest.arms.map((arm) => ({
    ...arm,
    rows: rowsOf.get(armKey(arm)) ?? [],
    replays: replaysOf.get(armKey(arm)) ?? [],
  }))
})

const measuresByArm = memoizeWeakly((run: Run) =>
  rowsByArm(run).map(({ rows, replays, ...arm }) => ({ ...arm, ...measuresOf(run, rows, replays) })),
)

/** One entry for each strategy and window, as in summary.csv. */
export function summarizeRun(run: Run): ArmSummary[] {
  const unstarted = sum(run.unstarted.map(({ probes }) => Math.max(1, probes))) * run.manifest.settings.repeats
  return measuresByArm(run).map((summary) => ({ ...summary, errors: summary.errors + unstarted }))
}

export function measuresOf(run: Run, rows: readonly ProbeRow[], replays: readonly ReplayRecord[]): Measures {
  const shares = METRIC_NAMES.map((name) => [name, measure(rows.filter(METRICS[name].over), name)] as const)
  const applicable = rows.filter(({ status }) => status !== 'not-applicable')
  const played = replays.filter(({ status }) => status !== 'not-applicable')
  const failed = rows.filter(({ status }) => status === 'error').length
  return {
    sessions: new Set(played.map(({ session }) => session)).size,
    probes: new Set(applicable.map(({ info }) => info)).size,
    errors: failed || played.filter(({ status }) => status === 'error').length,
    refused: rows.filter(({ status }) => status === 'refused').length,
    ...Object.fromEntries(shares),
    contextTokens: mean(rows.map((row) => row.contextTokens)),
    ...costsOf(run, played),
  }
}

export function totalTokensOf({ contexts, summarizerTokens }: ReplayTotals): number {
  return contexts.tokens + summarizerTokens
}

/** `totalTokens`, with the replay's part weighed by what a prompt cache charges for it. */
export function cachedTotalTokens({ cachedReplayTokens, summarizerTokens = 0 }: Measures): number | undefined {
  return cachedReplayTokens && cachedReplayTokens + summarizerTokens
}

function costsOf({ manifest }: Run, replays: readonly ReplayRecord[]): Partial<Measures> {
  // A total with a part missing would make an outage look like a saving.
  const total = (part: (totals: ReplayTotals, replay: ReplayRecord) => number | undefined): number | undefined => {
    const parts = replays.map((replay) => replay.totals && part(replay.totals, replay))
    const known = parts.filter((value) => value !== undefined)
    return known.length > 0 && known.length === parts.length ? sum(known) / manifest.settings.repeats : undefined
  }
  const weighed = ({ contexts }: ReplayTotals, input: number, read: number, write: number): number =>
    contexts.tokens * input + contexts.cacheRead * (read - input) + contexts.cacheWrite * (write - input)
  const dollars = (tokenCost: number, { totals, summarizer }: ReplayRecord): number | undefined => {
    // Summaries that no model wrote have no price, and leaving them out would flatter the strategy.
    const summaries = totals?.summarizations === 0 ? 0 : summarizer?.usd
    return summaries === undefined ? undefined : tokenCost / 1e6 + summaries
  }
  const price = manifest.agentPrice
  const shares = cacheShares(price)
  return {
    replayTokens: total(({ contexts }) => contexts.tokens),
    cachedReplayTokens: total((totals) => weighed(totals, 1, shares.read, shares.write)),
    refusedTurns: total(({ contexts }) => contexts.refused),
    invalidOutputs: total(({ requests }) => requests?.invalid),
    summarizations: total(({ summarizations }) => summarizations),
    summarizerTokens: total(({ summarizerTokens }) => summarizerTokens),
    totalTokens: total(totalTokensOf),
    costUsd:
      price && total((totals, replay) => dollars(weighed(totals, price.input, price.input, price.input), replay)),
    cachedCostUsd:
      price &&
      total((totals, replay) => dollars(weighed(totals, price.input, price.cacheRead, price.cacheWrite), replay)),
  }
}
