import { type ArmRows, leadOf, pooled } from '../scoring/measure.js'
import { contest, type NoWinner } from '../scoring/pairings.js'
import { standsIn } from '../scoring/stand-in.js'
import { totalTokensOf } from '../scoring/summarize-run.js'
import { clusterFinder } from '../sessions/shared-history.js'
import { clusteredMean, intervalOf, type Measure } from '../stats/clustered-mean.js'
import type { ProbeRow } from '../store/load-run.js'
import type { ReplayTotals } from '../store/records.js'
import { TOP_MARK } from '../store/records.js'
import { groupBy, mean } from '../support/collections.js'
import type { ArmName, Lean } from './claims.js'
import { CORPORA } from './corpora.js'
import { type CellRun, resultsOf, type Scope } from './summarize-cells.js'

/** One of our numbers, with its 95% interval where there are sessions enough. */
export interface Figure {
  corpus: Scope
  measure: string
  unit: 'calls' | 'tokens' | 'ratio' | 'marks of 3' | 'match of 1' | 'share retained'
  value: number
  low?: number
  high?: number
  /** Each piece of a cut session counts. */
  sessions: number
  /** What the interval rests on: a session's pieces count as one, and so do sessions that share history. */
  independentSessions: number
  /** For a difference in score: the probes that both arms have. */
  probes?: number
  /** For a comparison. */
  lean?: Lean
  /** Why it leans neither way, though its interval does. */
  withheld?: NoWinner
  rival?: ArmName
  /** Where it is of one window's cells alone. */
  window?: number
}

const SCOPES: readonly Scope[] = [...CORPORA, 'uncut']

type SessionValue = readonly [session: string, value: number]

/** What an arm's summaries take in a session, on each corpus. */
export function summarizerUse(cells: readonly CellRun[], arm: ArmName, unit: 'calls' | 'tokens'): Figure[] {
  return CORPORA.flatMap((corpus) => {
    const used = bySession(cells, corpus, arm, (one) => (unit === 'calls' ? one.summarizations : one.summarizerTokens))
    const found = overSessions(cells, [...used])
    if (!found) return []
    const measure = `${arm}'s summarizer ${unit} a session`
    return { corpus, measure, unit, ...scaled(found, (value) => Math.max(0, value)), sessions: used.size }
  })
}

/** The geometric mean over sessions, so that the interval is paired and no one long session outweighs the rest. */
export function tokenRatios(cells: readonly CellRun[], arm: ArmName, rivals: readonly ArmName[]): Figure[] {
  return SCOPES.flatMap((corpus) =>
    rivals.flatMap((rival) => {
      const theirs = bySession(cells, corpus, rival, totalTokensOf)
      const logs = [...bySession(cells, corpus, arm, totalTokensOf)].flatMap(([session, tokens]): SessionValue[] => {
        const other = theirs.get(session)
        // A session of one turn has no history to pay for.
        return tokens && other ? [[session, Math.log(tokens / other)]] : []
      })
      const found = overSessions(cells, logs)
      if (!found) return []
      const measure = `${arm}'s tokens over ${rival}'s`
      // A model's summaries may be of any size up to their limit.
      const isOpen = cells.some((cell) => [arm, rival].some((one) => standsIn(cell.run, resultsOf(cell, corpus, one))))
      return {
        corpus,
        measure,
        unit: 'ratio',
        ...scaled(found, Math.exp),
        sessions: logs.length,
        rival,
        ...(isOpen ? { lean: 'neither' as const, withheld: 'stand-in' as const } : { lean: leanOfLogRatio(found) }),
      }
    }),
  )
}

/** With a reader, abstention probes count, as they did in the original's marks. With none, `retained` is the proxy. */
export function qualityDifferences(cell: CellRun, arm: ArmName, rivals: readonly ArmName[]): Figure[] {
  const { basis, manifest } = cell.run
  const judged = manifest.settings.judges.length > 0
  const unit = basis === 'retained' ? 'share retained' : judged ? 'marks of 3' : 'match of 1'
  const side = (corpus: Scope, name: ArmName): ArmRows =>
    basis === 'score' ? resultsOf(cell, corpus, name) : pooled(resultsOf(cell, corpus, name), basis)
  return SCOPES.flatMap((corpus) =>
    rivals.flatMap((rival) => {
      const [ours, theirs] = [side(corpus, arm), side(corpus, rival)]
      const result = contest(cell.run, ours, theirs, basis)
      if (!result) return []
      const { difference, winner, withheld } = result
      return {
        corpus,
        measure: `${arm}'s ${basis === 'score' ? 'score' : 'retention'} less ${rival}'s`,
        unit,
        ...scaled(difference, (value) => value * (unit === 'marks of 3' ? TOP_MARK : 1)),
        sessions: leadOf(ours.rows.map(unclustered), theirs.rows.map(unclustered), basis)?.sessions ?? 0,
        probes: difference.probes,
        rival,
        lean: winner === arm ? 'for' : winner ? 'against' : 'neither',
        withheld,
      }
    }),
  )
}

function unclustered(row: ProbeRow): ProbeRow {
  return { ...row, cluster: undefined }
}

/** Each session's total over the cells, for one repeat. */
function bySession(
  cells: readonly CellRun[],
  corpus: Scope,
  arm: ArmName,
  part: (totals: ReplayTotals) => number,
): Map<string, number> {
  const sums = new Map<string, number>()
  for (const cell of cells) {
    for (const [session, repeats] of groupBy(resultsOf(cell, corpus, arm).replays, (replay) => replay.session)) {
      const amount = mean(repeats.map(({ totals }) => totals && part(totals)))
      if (amount !== undefined) sums.set(session, (sums.get(session) ?? 0) + amount)
    }
  }
  return sums
}

function overSessions(cells: readonly CellRun[], values: readonly SessionValue[]): Measure | undefined {
  const clusterOf = clusterFinder(cells[0]?.run.manifest.sharedHistory)
  const clusters = groupBy(values, ([session]) => clusterOf(session))
  const estimate = clusteredMean([...clusters.values()].map((members) => members.map(([, value]) => value)))
  return estimate && { ...estimate, ...intervalOf(estimate) }
}

function scaled(
  { mean, low, high, sessions }: Measure,
  scale: (value: number) => number,
): Pick<Figure, 'value' | 'low' | 'high' | 'independentSessions'> {
  const bounds = low === undefined || high === undefined ? {} : { low: scale(low), high: scale(high) }
  return { value: scale(mean), ...bounds, independentSessions: sessions }
}

function leanOfLogRatio({ low = 0, high = 0 }: Measure): Lean {
  if (high < 0) return 'for'
  return low > 0 ? 'against' : 'neither'
}
