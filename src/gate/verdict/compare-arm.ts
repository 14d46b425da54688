import { NEEDED } from '../../sessions/session.js'
import { groupBy } from '../../support/collections.js'
import type { ArmScores } from '../scorecard.js'
import { nothingToLose, tooManyUnscored } from './blind-spots.js'
import type { ArmComparison, Comparison, ProbeChange } from './comparison.js'
import { changeOf, countUnpaired, matchProbes, type Pair, scoredPairs } from './pair-probes.js'
import { tokenGrowth } from './token-growth.js'
import { NEGLIGIBLE, verdictOn } from './verdict.js'

export interface Rules extends Pick<Comparison, 'limits' | 'judgedOn' | 'compactedOnly'> {
  /** No model had a part in either side's results. */
  deterministic: boolean
}

export function compareArm(before: ArmScores, after: ArmScores, rules: Rules): ArmComparison {
  const matches = matchProbes(before, after)
  // A prompt cannot touch what is still there word for word, and such probes would dilute its effect.
  const exposed = matches.filter(({ was, is }) => !rules.compactedOnly || was.compacted || is.compacted)
  const groups = groupBy(exposed, ({ is }) => (is.kind === NEEDED ? 'needed' : 'question'))
  const toJudge = groups.get(rules.judgedOn) ?? []
  const judged = scoredPairs(toJudge)
  const tokens = tokenGrowth(before.sessions, after.sessions)
  const ruling = verdictOn(judged, tokens, rules.limits, rules.deterministic)
  const certainlySame = rules.deterministic && judged.every((pair) => pair.before === pair.after)
  const blindSpot =
    tooManyUnscored(toJudge, rules.limits) ??
    (rules.compactedOnly && !certainlySame ? nothingToLose(ruling.difference, rules.limits) : undefined)
  const largestFirst = (sign: number): ProbeChange[] =>
    judged
      .filter((pair) => sign * (pair.after - pair.before) > NEGLIGIBLE)
      .sort((a, b) => sign * (b.after - b.before - (a.after - a.before)))
      .map(probeChange)

  return {
    strategy: after.strategy,
    window: after.window,
    ...(blindSpot && ruling.verdict !== 'regression'
      ? { verdict: 'inconclusive', reason: blindSpot, difference: ruling.difference }
      : ruling),
    needed: rules.judgedOn === 'needed' ? undefined : changeOf(scoredPairs(groups.get('needed') ?? [])),
    byKind: [...groupBy(judged, ({ is }) => is.kind)].flatMap(([kind, own]) => {
      const change = changeOf(own)
      return change ? { kind, ...change } : []
    }),
    tokens,
    summarizations: { before: before.summarizations, after: after.summarizations },
    costUsd: { before: before.costUsd, after: after.costUsd },
    lost: largestFirst(-1),
    gained: largestFirst(1),
    unpaired: countUnpaired(matches),
  }
}

function probeChange({ session, was, is, before, after }: Pair): ProbeChange {
  return {
    ...{ session, probe: is.probe, kind: is.kind, before, after },
    question: is.question ?? was.question,
    expected: is.expected ?? was.expected,
    cause: (after < before ? is : was).cause,
  }
}
