import { hundredths, plural, points } from '../../text/figures.js'
import type { ArmComparison, Limits, Shortfall, TokenGrowth } from './comparison.js'
import { changeOf, type Pair } from './pair-probes.js'
import { shortfall } from './shortfall.js'

/** Below this, a difference is the rounding of averages. */
export const NEGLIGIBLE = 1e-9

type Ruling = Pick<ArmComparison, 'verdict' | 'reason' | 'toSettle' | 'difference'>

/** The verdict on one strategy at one window. `deterministic` says that no model had a part in either side. */
export function verdictOn(
  pairs: readonly Pair[],
  tokens: TokenGrowth | undefined,
  limits: Limits,
  deterministic: boolean,
): Ruling {
  const difference = changeOf(pairs)
  const allowed = limits.maxCostIncrease + NEGLIGIBLE
  const growth = `Tokens grew by ${hundredths(tokens?.growth ?? 0)}%`
  const limit = `the limit of ${hundredths(limits.maxCostIncrease)}%`
  const costlier =
    (tokens?.low ?? 0) > allowed && `${growth}, and by at least ${hundredths(tokens?.low ?? 0)}%: past ${limit}.`
  const maybeCostlier =
    (tokens?.growth ?? 0) > allowed && `${growth}, but the sessions do not show that ${limit} is passed.`
  const ruling = (verdict: Ruling['verdict'], ...sentences: (string | false)[]): Ruling => ({
    verdict,
    reason: sentences.filter(Boolean).join(' '),
    difference,
  })
  if (!difference) return ruling(costlier ? 'regression' : 'not-compared', costlier, 'It has no probe to judge on.')

  const { low = -1, high = 1, mean, sessions } = difference
  const margin = `the margin of ${hundredths(limits.margin)}`
  const unchanged = pairs.every(({ before, after }) => Math.abs(after - before) < NEGLIGIBLE)
  const withinMargin = low >= -limits.margin - NEGLIGIBLE
  const forgets =
    !withinMargin &&
    high < -NEGLIGIBLE &&
    `It forgets more: down ${hundredths(-mean)} points, and by at least ${hundredths(-high)}.`

  if (forgets || costlier) return ruling('regression', forgets, costlier)
  if (unchanged && (withinMargin || (deterministic && !maybeCostlier))) {
    return ruling('pass', 'No probe changed.', maybeCostlier)
  }
  if (withinMargin) return ruling('pass', `At worst ${points(low)} points, which is within ${margin}.`, maybeCostlier)

  const toSettle = shortfall(pairs, difference, limits.margin, deterministic)
  const doubt =
    sessions === 1
      ? 'One session gives no interval. It takes at least 1 more, and about a dozen to tell small changes.'
      : `The change lies between ${points(low)} and ${points(high)} points: it may be no loss, or a loss past ${margin}. ${remedy(toSettle)}`
  return { ...ruling('inconclusive', doubt, maybeCostlier), toSettle }
}

function remedy({ repeats, sessions }: Shortfall): string {
  const options = [repeats && plural(repeats, 'more repeat'), sessions && plural(sessions, 'more session')].filter(
    Boolean,
  )
  if (options.length === 0) return 'No practical amount of data would settle it. Widen --margin.'
  return `About ${options.join(' or ')} would settle it${repeats ? '' : '; more repeats would not'}.`
}
