import type { Measure } from '../stats/clustered-mean.js'
import { type Arm, budgetOf } from '../store/arm.js'
import type { ProbeRow, Run } from '../store/load-run.js'
import { unboundedOf } from '../store/manifest.js'
import { groupBy, memoizeWeakly } from '../support/collections.js'
import { type ArmRows, leadOf, pooled } from './measure.js'
import { isMined, isQuestion, type MetricName } from './metrics.js'
import { rowsAtBest, standsIn } from './stand-in.js'
import { rowsByArm, summarizeRun } from './summarize-run.js'

/**
 * The share of questions that a capable reader answers from a model's summary, though `retained` does not find them
 * there. A lead over such a summary has to pass it. For `compact-rolling` it is 22 of 369, with the replies that were
 * right in other words or in part: see "What `retained` is worth" in docs/reference/results.md.
 */
export const READER_GAP = 0.06

/** Why a lead beyond the noise names no winner: it rests on mined questions, on the stand-in, or is within `READER_GAP`. */
export type NoWinner = 'mined' | 'stand-in' | 'paraphrase'

/** Two arms on the probes that both have. */
export interface Contest {
  /** The first less the second. */
  difference: Measure
  /** The one that is ahead by more than the noise, if either is. */
  winner?: string
  /** Why there is none, where one is that far ahead. */
  withheld?: NoWinner
}

/** The one rule for naming a winner. It takes all the arms' rows, whichever the metric is usually pooled over. */
export function contest(run: Run, a: ArmRows, b: ArmRows, metric: MetricName, oneSided?: number): Contest | undefined {
  const difference = leadOf(a.rows, b.rows, metric, oneSided)
  if (!difference) return undefined
  const [higher, lower] = (difference.low ?? 0) > 0 ? [a, b] : (difference.high ?? 0) < 0 ? [b, a] : []
  if (!higher || !lower) return { difference, winner: undefined }
  const [ahead, behind] = metric === 'lost' ? [lower, higher] : [higher, lower]

  const leadsBy = (margin: number, own: readonly ProbeRow[], other: readonly ProbeRow[]): boolean => {
    const lead = metric === 'lost' ? leadOf(other, own, metric, oneSided) : leadOf(own, other, metric, oneSided)
    return (lead?.low ?? 0) > margin
  }
  const unmined = ahead.rows.filter((row) => !(isQuestion(row) && isMined(row)))
  const gap = run.basis === 'score' && (metric === 'fidelity' || metric === 'score') ? 0 : READER_GAP
  const byModel = budgetOf(behind).kind === 'recorded' || behind.replays.some(({ summarizer }) => summarizer?.calls)
  const withheld =
    (unmined.length < ahead.rows.length && !leadsBy(0, unmined, behind.rows) && 'mined') ||
    (standsIn(run, behind) && !leadsBy(gap, ahead.rows, rowsAtBest(run, behind)) && 'stand-in') ||
    (byModel && !leadsBy(gap, ahead.rows, behind.rows) && 'paraphrase')
  return withheld ? { difference, winner: undefined, withheld } : { difference, winner: ahead.strategy }
}

/** One strategy against another at the same window, in fidelity. */
export interface Pairing extends Contest {
  window?: number
  strategy: string
  against: string
  /** Probes (each repeat apart) on which `strategy` did better, the same and worse. */
  wins: number
  ties: number
  losses: number
}

export const pairings = memoizeWeakly((run: Run): readonly Pairing[] => {
  const arms = onQuestions(run)
  return [...groupBy(arms, ({ window }) => window)].flatMap(([window, rivals]) =>
    rivals.flatMap((a, index) =>
      rivals.slice(index + 1).flatMap((b) => {
        const result = contest(run, a, b, 'fidelity')
        return result ? { window, strategy: a.strategy, against: b.strategy, ...result, ...tally(a.rows, b.rows) } : []
      }),
    ),
  )
})

function onQuestions(run: Run): ArmRows[] {
  return rowsByArm(run).map((arm) => pooled(arm, 'fidelity'))
}

/** Two arms at one window have their rows in the same order. */
function tally(a: readonly ProbeRow[], b: readonly ProbeRow[]): Pick<Pairing, 'wins' | 'ties' | 'losses'> {
  const counts = { wins: 0, ties: 0, losses: 0 }
  for (const [index, { value }] of a.entries()) {
    const other = b[index]?.value
    if (value === undefined || other === undefined) continue
    counts[Math.abs(value - other) < 1e-9 ? 'ties' : value > other ? 'wins' : 'losses']++
  }
  return counts
}

/**
 * The arms that compete, over all windows, and whether another beats each on both fidelity and total tokens. To beat
 * one, another has to cost no more and be ahead by more than the noise, or cost less and do the very same on every
 * probe. Those that ignore the window, such as `full`, are left out, as they cannot be shipped.
 */
export const frontier = memoizeWeakly((run: Run): readonly (Arm & { unbeaten: boolean })[] => {
  const arms = onQuestions(run)
  const unbounded = unboundedOf(run.manifest)
  const entrants = summarizeRun(run).flatMap(({ strategy, window, fidelity, sessions, totalTokens: tokens }, index) => {
    const arm = arms[index]
    const competes = window !== undefined && fidelity && !unbounded.includes(strategy)
    return arm && competes && tokens !== undefined ? { ...arm, sessions, tokens, onStandIn: standsIn(run, arm) } : []
  })
  const isBeaten = (arm: (typeof entrants)[number]): boolean =>
    entrants.some((other) => {
      // A total over fewer sessions is no saving.
      if (other === arm || other.tokens > arm.tokens || other.sessions < arm.sessions) return false
      // With a model's summaries it might cost more.
      if (other.onStandIn) return false
      const { wins, losses } = tally(other.rows, arm.rows)
      if (wins + losses === 0) return other.tokens < arm.tokens && !arm.onStandIn
      const result = contest(run, other, arm, 'fidelity')
      // One strategy may meet itself at another window, so its name does not tell who won.
      return result?.winner !== undefined && result.difference.mean > 0
    })
  return entrants.map((arm) => ({ strategy: arm.strategy, window: arm.window, unbeaten: !isBeaten(arm) }))
})

/** `a` against `b`, whichever way round the pair was stored. */
export function pairingOf(pairs: readonly Pairing[], a: string, b: string): Contest | undefined {
  const pair = pairs.find(({ strategy, against }) => [a, b].every((one) => one === strategy || one === against))
  if (!pair || pair.strategy === a) return pair
  const { mean, low, high } = pair.difference
  return { ...pair, difference: { ...pair.difference, mean: -mean, low: high && -high, high: low && -low } }
}
