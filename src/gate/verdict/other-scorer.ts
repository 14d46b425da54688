// A change of scorer must not look like a change of strategy. A baseline holds no contexts to score again.
import { scoredAlike } from '../../store/manifest.js'
import { byFirstRule, type Scorecard } from '../scorecard.js'
import type { Comparison } from './comparison.js'

const RENEW = 'Renew the older side with the strategy as it was ("gate --update-baseline" for a baseline).'

/** Where the scorers differ, it judges by what they share. The rest can withhold a pass, but is never a regression. */
export function acrossScorers(
  before: Scorecard,
  after: Scorecard,
  compare: (before: Scorecard, after: Scorecard) => Comparison,
): Comparison {
  const whole = compare(before, after)
  const hasMoved = whole.arms.some(({ lost, gained }) => lost.length + gained.length > 0)
  if (scoredAlike(before, after) || !hasMoved) return whole
  const shared = compare(onSharedRule(before), onSharedRule(after))
  const note = `Different releases scored the two sides, so fates are left out, and retention goes by the earlier rule. ${RENEW}`
  const caveats = [...shared.caveats, note]
  if (shared.verdict !== 'pass' || whole.verdict !== 'regression') return { ...shared, caveats }
  const reason = `What was left out scores worse, which may be the change of scorer or of the strategy. ${RENEW}`
  const arms = shared.arms.map((arm) =>
    arm.verdict === 'pass' ? { ...arm, verdict: 'inconclusive' as const, reason } : arm,
  )
  return { ...shared, verdict: 'inconclusive', reason, arms, caveats }
}

function onSharedRule(side: Scorecard): Scorecard {
  const arms = side.arms.map((arm) => ({
    ...arm,
    sessions: arm.sessions.map((session) => ({ ...session, probes: session.probes.map(byFirstRule) })),
  }))
  return { ...side, arms }
}
