import type { Measure } from '../stats/clustered-mean.js'
import { type Arm, budgetOf } from '../store/arm.js'
import type { ProbeRow, Run } from '../store/load-run.js'
import { unboundedOf } from '../store/manifest.js'
import { groupBy, memoizeWeakly } from '../support/collections.js'
import { leadOf } from './measure.js'
import { isQuestion } from './metrics.js'
import { type ArmRows, rowsByArm, summarizeRun } from './summarize-run.js'

/** Why a lead beyond the noise names no winner: it rests on mined questions, or on literal retention against a model's summary. */
export type NoWinner = 'mined' | 'paraphrase'

/** One strategy against another at the same window, on the probes that both have. */
export interface Pairing {
  window?: number
  strategy: string
  against: string
  /** In fidelity: `strategy` less `against`. */
  difference: Measure
  /** The one that is ahead by more than the noise, if either is. */
  winner?: string
  /** Why there is none, where one is that far ahead. */
  withheld?: NoWinner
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
        const difference = leadOf(a.rows, b.rows)
        if (!difference) return []
        const [ahead, behind] = (difference.low ?? 0) > 0 ? [a, b] : (difference.high ?? 0) < 0 ? [b, a] : []
        const withheld = ahead && behind && whyNoWinner(run, ahead, behind)
        const winner = withheld ? undefined : ahead?.strategy
        return {
          window,
          strategy: a.strategy,
          against: b.strategy,
          difference,
          winner,
          withheld,
          ...tally(a.rows, b.rows),
        }
      }),
    ),
  )
})

function onQuestions(run: Run): ArmRows[] {
  return rowsByArm(run).map((arm) => ({ ...arm, rows: arm.rows.filter(isQuestion) }))
}

export function whyNoWinner({ basis }: Run, ahead: ArmRows, behind: ArmRows): NoWinner | undefined {
  const byModel = budgetOf(behind).kind === 'recorded' || behind.replays.some(({ summarizer }) => summarizer?.calls)
  if (basis === 'retained' && byModel) return 'paraphrase'
  const written = ahead.rows.filter(({ info }) => info.origin !== 'mined')
  return written.length < ahead.rows.length && (leadOf(written, behind.rows)?.low ?? 0) <= 0 ? 'mined' : undefined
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
    return arm && competes && tokens !== undefined ? { ...arm, sessions, tokens } : []
  })
  const isBeaten = (arm: (typeof entrants)[number]): boolean =>
    entrants.some((other) => {
      // A total over fewer sessions is no saving.
      if (other === arm || other.tokens > arm.tokens || other.sessions < arm.sessions) return false
      const { wins, losses } = tally(other.rows, arm.rows)
      if (wins + losses === 0) return other.tokens < arm.tokens
      return (leadOf(other.rows, arm.rows)?.low ?? 0) > 0 && !whyNoWinner(run, other, arm)
    })
  return entrants.map((arm) => ({ strategy: arm.strategy, window: arm.window, unbeaten: !isBeaten(arm) }))
})

/** `a` against `b`, whichever way round the pair was stored. */
export function pairingOf(
  pairs: readonly Pairing[],
  a: string,
  b: string,
): Pick<Pairing, 'difference' | 'winner' | 'withheld'> | undefined {
  const pair = pairs.find(({ strategy, against }) => [a, b].every((one) => one === strategy || one === against))
  if (!pair || pair.strategy === a) return pair
  const { mean, low, high } = pair.difference
  return { ...pair, difference: { ...pair.difference, mean: -mean, low: high && -high, high: low && -low } }
}
