import { leadOf } from '../scoring/aggregate/measure.js'
import { totalTokensOf } from '../scoring/aggregate/summarize-run.js'
import { clusteredMean, intervalOf, type Measure } from '../stats/clustered-mean.js'
import { TOP_MARK } from '../store/marks.js'
import type { ReplayTotals } from '../store/records.js'
import { groupBy, mean } from '../support/collections.js'
import { type CellRun, resultsOf } from './cell-run.js'
import type { ArmName, Lean } from './claims.js'
import { CORPORA, type Corpus } from './corpora.js'

/** One of our numbers, with its 95% interval where there are sessions enough. */
export interface Figure {
  corpus: Corpus
  measure: string
  unit: 'calls' | 'tokens' | 'ratio' | 'marks of 3' | 'match of 1'
  value: number
  low?: number
  high?: number
  sessions: number
  /** For a difference in score: the probes that both arms have. */
  probes?: number
  /** For a comparison. */
  lean?: Lean
}

/** What an arm's summaries take in a session, on each corpus. */
export function summarizerUse(cells: readonly CellRun[], arm: ArmName, unit: 'calls' | 'tokens'): Figure[] {
  return CORPORA.flatMap((corpus) => {
    const used = bySession(cells, corpus, arm, (one) => (unit === 'calls' ? one.summarizations : one.summarizerTokens))
    const found = overSessions([...used.values()])
    if (!found) return []
    const measure = `${arm}'s summarizer ${unit} a session`
    return { corpus, measure, unit, ...scaled(found, (value) => Math.max(0, value)) }
  })
}

/** The geometric mean over sessions, so that the interval is paired and no one long session outweighs the rest. */
export function tokenRatios(cells: readonly CellRun[], arm: ArmName, rivals: readonly ArmName[]): Figure[] {
  return CORPORA.flatMap((corpus) =>
    rivals.flatMap((rival) => {
      const theirs = bySession(cells, corpus, rival, totalTokensOf)
      const logs = [...bySession(cells, corpus, arm, totalTokensOf)].flatMap(([session, tokens]) => {
        const other = theirs.get(session)
        // A session of one turn has no history to pay for.
        return tokens && other ? Math.log(tokens / other) : []
      })
      const found = overSessions(logs)
      if (!found) return []
      const measure = `${arm}'s tokens over ${rival}'s`
      return { corpus, measure, unit: 'ratio', ...scaled(found, Math.exp), lean: leanOf(found, -1) }
    }),
  )
}

/** Abstention probes count, as they did in the original's marks. */
export function scoreDifferences(cell: CellRun, arm: ArmName, rivals: readonly ArmName[]): Figure[] {
  const judged = cell.run.manifest.settings.judges.length > 0
  return CORPORA.flatMap((corpus) =>
    rivals.flatMap((rival) => {
      const found = leadOf(resultsOf(cell, corpus, arm).rows, resultsOf(cell, corpus, rival).rows, 'score')
      if (!found) return []
      return {
        corpus,
        measure: `${arm}'s score less ${rival}'s`,
        unit: judged ? 'marks of 3' : 'match of 1',
        ...scaled(found, (value) => value * (judged ? TOP_MARK : 1)),
        probes: found.probes,
        lean: leanOf(found, 1),
      }
    }),
  )
}

/** Each session's total over the cells, for one repeat. */
function bySession(
  cells: readonly CellRun[],
  corpus: Corpus,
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

function overSessions(values: readonly number[]): Measure | undefined {
  const estimate = clusteredMean(values.map((value) => [value]))
  return estimate && { ...estimate, ...intervalOf(estimate) }
}

function scaled(
  { mean, low, high, sessions }: Measure,
  scale: (value: number) => number,
): Pick<Figure, 'value' | 'low' | 'high' | 'sessions'> {
  const bounds = low === undefined || high === undefined ? {} : { low: scale(low), high: scale(high) }
  return { value: scale(mean), ...bounds, sessions }
}

function leanOf({ low, high }: Measure, claimedSign: 1 | -1): Lean {
  if (low === undefined || high === undefined || (low <= 0 && high >= 0)) return 'neither'
  return Math.sign(low) === claimedSign ? 'for' : 'against'
}
