import { NEEDED } from '../sessions/session.js'
import { groupBy } from '../support/collections.js'
import type { ArmComparison, Comparison, ProbeChange } from './comparison.js'
import { changeOf, type Pair, pairProbes } from './pair-probes.js'
import type { ArmScores } from './scorecard.js'
import { tokenGrowth } from './token-growth.js'
import { NEGLIGIBLE, verdictOn } from './verdict.js'

export interface Rules extends Pick<Comparison, 'limits' | 'judgedOn' | 'compactedOnly'> {
  /** No model had a part in either side's results. */
  deterministic: boolean
}

export function compareArm(before: ArmScores, after: ArmScores, rules: Rules): ArmComparison {
  const { pairs, unpaired } = pairProbes(before, after)
  // A prompt cannot touch what is still there word for word, and such probes would dilute its effect.
  const exposed = pairs.filter(({ was, is }) => !rules.compactedOnly || was.compacted || is.compacted)
  const groups = groupBy(exposed, ({ is }) => (is.kind === NEEDED ? 'needed' : 'question'))
  const judged = groups.get(rules.judgedOn) ?? []
  const tokens = tokenGrowth(before.sessions, after.sessions)
  const largestFirst = (sign: number): ProbeChange[] =>
    judged
      .filter((pair) => sign * (pair.after - pair.before) > NEGLIGIBLE)
      .sort((a, b) => sign * (b.after - b.before - (a.after - a.before)))
      .map(probeChange)

  return {
    strategy: after.strategy,
    window: after.window,
    ...verdictOn(judged, tokens, rules.limits, rules.deterministic),
    needed: rules.judgedOn === 'needed' ? undefined : changeOf(groups.get('needed') ?? []),
    byKind: [...groupBy(judged, ({ is }) => is.kind)].flatMap(([kind, own]) => {
      const change = changeOf(own)
      return change ? { kind, ...change } : []
    }),
    tokens,
    summarizations: { before: before.summarizations, after: after.summarizations },
    costUsd: { before: before.costUsd, after: after.costUsd },
    lost: largestFirst(-1),
    gained: largestFirst(1),
    unpaired,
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
