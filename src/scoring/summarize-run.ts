import type { ModelRole } from '../models/model.js'
import { cacheShares } from '../models/prices.js'
import { EXTRACTIVE, folderOf, isRecorded } from '../settings/model-settings.js'
import { type Arm, armKey } from '../store/arm.js'
import { addCharges } from '../store/costs.js'
import type { ProbeRow, Run } from '../store/load-run.js'
import { type Charge, type ReplayRecord, type ReplayTotals, verdictKey } from '../store/records.js'
import { groupBy, mean, memoizeWeakly, sum } from '../support/collections.js'
import { type ArmRows, measure } from './measure.js'
import { METRIC_NAMES, METRICS, type MetricName, type Shares } from './metrics.js'
import { rowsAtBest, standsIn } from './stand-in.js'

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

export interface ArmSummary extends Arm, Measures {
  /** Where the stand-in wrote its summaries: the best that it could do with a model's. */
  atBest?: Shares
}

const SHOWN_AS_RANGES = ['fidelity', 'retained', 'unprompted', 'sameWords', 'reworded', 'needed', 'lost'] as const

// The CSVs, the page and the terminal each ask for these, and a run does not change once it is loaded.
export const rowsByArm = memoizeWeakly(({ manifest, rows, replays }: Run): readonly ArmRows[] => {
  const [rowsOf, replaysOf] = [groupBy(rows, armKey), groupBy(replays, armKey)]
  return manifest.arms.map((arm) => ({
    ...arm,
    rows: rowsOf.get(armKey(arm)) ?? [],
    replays: replaysOf.get(armKey(arm)) ?? [],
  }))
})

const measuresByArm = memoizeWeakly((run: Run) => rowsByArm(run).map((arm) => armSummaryOf(run, arm)))

/** One entry for each strategy and window, as in summary.csv. */
export function summarizeRun(run: Run): ArmSummary[] {
  const unstarted = sum(run.unstarted.map(({ probes }) => Math.max(1, probes))) * run.manifest.settings.repeats
  return measuresByArm(run).map((summary) => ({ ...summary, errors: summary.errors + unstarted }))
}

export function armSummaryOf(run: Run, arm: ArmRows): ArmSummary {
  const { rows, replays, ...name } = arm
  const atBest = standsIn(run, arm) && { atBest: sharesOf(rowsAtBest(run, arm), SHOWN_AS_RANGES) }
  return { ...name, ...measuresOf(run, rows, replays), ...atBest }
}

function sharesOf(rows: readonly ProbeRow[], metrics: readonly MetricName[]): Shares {
  return Object.fromEntries(metrics.map((name) => [name, measure(rows.filter(METRICS[name].over), name)]))
}

export function measuresOf(run: Run, rows: readonly ProbeRow[], replays: readonly ReplayRecord[]): Measures {
  const applicable = rows.filter(({ status }) => status !== 'not-applicable')
  const played = replays.filter(({ status }) => status !== 'not-applicable')
  const failed = rows.filter(({ status }) => status === 'error').length
  return {
    sessions: new Set(played.map(({ session }) => session)).size,
    probes: new Set(applicable.map(({ info }) => info)).size,
    errors: failed || played.filter(({ status }) => status === 'error').length,
    refused: rows.filter(({ status }) => status === 'refused').length,
    ...sharesOf(rows, METRIC_NAMES),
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

export interface ModelUsage {
  role: ModelRole
  model: string
  /** The calls behind the results, over all repeats, whether they were sent or came from the cache. */
  used: Charge
  /** The calls that this run paid for, those that gave no usable reply included. */
  paid: Charge
}

/** Those that a service reports on. A folder or a recording has no such figures. */
export function modelUsage(run: Run): ModelUsage[] {
  return modelCalls(run).filter(({ model }) => !folderOf(model) && !isRecorded(model))
}

export function modelCalls({ manifest, replays, rows, verdicts, spend }: Run): ModelUsage[] {
  const { summarizer, reader, judges, probeWriter } = manifest.settings
  const usageOf = (role: ModelRole, model: string | undefined, charges?: (Charge | undefined)[]): ModelUsage[] => {
    if (!model || model === EXTRACTIVE) return []
    const paid = addCharges(spend.filter((one) => one.role === role && one.model === model))
    return [{ role, model, paid, used: charges ? addCharges(charges.filter((charge) => charge !== undefined)) : paid }]
  }
  const summaries = replays.flatMap((replay) => [replay.summarizer, replay.summarizerForProbes])
  const replies = rows.map((row) => row.reader)
  const judged = [...verdicts, ...rows.flatMap((row) => row.fateVerdicts ?? [])]
  const verdictsOf = (judge: string) => judged.filter((one) => one.judge === judge).map(({ charge }) => charge)
  return [
    ...usageOf('summarizer', summarizer, summaries),
    ...usageOf('reader', reader, replies),
    ...judges.flatMap((judge) => usageOf('judge', judge, verdictsOf(judge))),
    ...usageOf('probe-writer', probeWriter),
  ]
}

export interface JudgeSummary {
  judge: string
  verdicts: number
  unreadable: number
  meanMark?: number
  /** The share of its marks that equal another judge's for the same reply, and that lie within one of it. */
  agreement?: number
  withinOne?: number
}

/** How each judge marked the reader's replies. Empty without a reader. */
export function judgeSummaries({ manifest, verdicts }: Run): JudgeSummary[] {
  if (!manifest.settings.reader) return []
  const given = verdicts.filter(({ error }) => !error)
  const byProbe = groupBy(given, (verdict) => verdictKey({ ...verdict, judge: '' }))
  return manifest.settings.judges.map((judge) => {
    const own = given.filter((verdict) => verdict.judge === judge)
    const gaps = own.flatMap((verdict) =>
      (byProbe.get(verdictKey({ ...verdict, judge: '' })) ?? [])
        .filter((other) => other !== verdict && other.marks)
        .flatMap((other) =>
          (verdict.marks ?? []).map(([, mark], index) => Math.abs(mark - (other.marks?.[index]?.[1] ?? mark))),
        ),
    )
    return {
      judge,
      verdicts: own.length,
      unreadable: own.filter(({ marks }) => !marks).length,
      meanMark: mean(own.flatMap(({ marks = [] }) => marks.map(([, mark]) => mark))),
      agreement: mean(gaps.map((gap) => Number(gap === 0))),
      withinOne: mean(gaps.map((gap) => Number(gap <= 1))),
    }
  })
}

/** What to say of a run that was judged, yet has no mark. A resume would get the same verdicts from the cache. */
export function whyUnjudged({ verdicts }: Run): string | undefined {
  if (verdicts.length === 0 || verdicts.some(({ marks, error }) => marks || error)) return undefined
  return "No verdict was readable, so no reply has a score. Run again into a new folder, with another --judge or none: the reader's replies are in the cache."
}
