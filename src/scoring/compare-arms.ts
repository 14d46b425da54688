import type { ProbeRow, Run } from '../store/load-run.js'
import { type Arm, armKey } from '../store/records.js'
import { groupBy } from '../support/collections.js'
import { isQuestion, type Measure, pairedDifference } from './measure.js'
import { type ArmSummary, rowsByArm } from './summarize-run.js'

/** One strategy against another at the same window, on the probes that both have. */
export interface Pairing {
  window?: number
  strategy: string
  against: string
  /** In fidelity: `strategy` less `against`. */
  difference: Measure
  /** The one that is ahead by more than the noise, if either is. */
  winner?: string
  /** Probes (each repeat apart) on which `strategy` did better, the same and worse. */
  wins: number
  ties: number
  losses: number
}

export function pairings(run: Run): Pairing[] {
  const arms = rowsByArm(run).map((arm) => ({ ...arm, rows: arm.rows.filter(isQuestion) }))
  return [...groupBy(arms, ({ window }) => window)].flatMap(([window, rivals]) =>
    rivals.flatMap((a, index) =>
      rivals.slice(index + 1).flatMap((b) => {
        const difference = pairedDifference(a.rows, b.rows)
        if (!difference) return []
        const winner = (difference.low ?? 0) > 0 ? a.strategy : (difference.high ?? 0) < 0 ? b.strategy : undefined
        return { window, strategy: a.strategy, against: b.strategy, difference, winner, ...tally(a.rows, b.rows) }
      }),
    ),
  )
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
 * The arms, over all windows, that no other beats on both fidelity and total tokens. To beat one, another has to
 * cost no more and be ahead by more than the noise, or cost less and do the very same on every probe.
 * `full` is left out: it is a ceiling, and cannot be shipped.
 */
export function frontier(run: Run, summaries: readonly ArmSummary[]): Arm[] {
  const rowsOf = groupBy(run.rows.filter(isQuestion), armKey)
  const ceilings = run.manifest.settings.strategies.filter(({ use }) => use === 'full').map(({ label }) => label)
  const entrants = summaries.flatMap(({ strategy, window, fidelity, totalTokens: tokens }) =>
    window !== undefined && fidelity && tokens !== undefined && !ceilings.includes(strategy)
      ? { strategy, window, tokens, rows: rowsOf.get(armKey({ strategy, window })) ?? [] }
      : [],
  )
  const isBeaten = (arm: (typeof entrants)[number]): boolean =>
    entrants.some((other) => {
      if (other === arm || other.tokens > arm.tokens) return false
      const { wins, losses } = tally(other.rows, arm.rows)
      return wins + losses === 0 ? other.tokens < arm.tokens : (pairedDifference(other.rows, arm.rows)?.low ?? 0) > 0
    })
  return entrants.filter((arm) => !isBeaten(arm)).map(({ strategy, window }) => ({ strategy, window }))
}
