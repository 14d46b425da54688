import { DETAIL_KINDS } from '../../details/detail.js'
import { groupBy } from '../../support/collections.js'
import type { ArmScores } from '../scorecard.js'
import { nothingToLose, tooManyUnscored, tooMuchUnclear } from './blind-spots.js'
import { type ArmComparison, type Comparison, JUDGED_GROUPS, type ProbeChange } from './comparison.js'
import { countUnpaired, matchProbes, type Pair, scoredPairs } from './pair-probes.js'
import { type Part, partsOf } from './parts.js'
import { shortSessions } from './short-sessions.js'
import { tokenGrowth } from './token-growth.js'
import { NEGLIGIBLE, type VerdictRules, verdictOn } from './verdict.js'

export interface Rules extends VerdictRules, Pick<Comparison, 'basis' | 'compactedOnly'> {}

export function compareArm(before: ArmScores, after: ArmScores, rules: Rules): ArmComparison {
  const matches = matchProbes(before, after, rules.basis)
  // A prompt cannot touch what is still there word for word, and such probes would dilute its effect.
  const exposed = matches.filter(({ was, is }) => !rules.compactedOnly || was.compacted || is.compacted)
  const judged = scoredPairs(exposed)
  const parts = partsOf(judged)
  const tokens = tokenGrowth(before.sessions, after.sessions)
  const ruling = verdictOn(judged, parts, tokens, rules)
  const certainlySame = rules.deterministic && judged.every((pair) => pair.before === pair.after)
  // Only a question can lack a score, and the other groups must not thin that out.
  const questions = exposed.filter(({ is }) => is.group === 'question')
  const blindSpot =
    tooManyUnscored(questions, rules.limits) ??
    (rules.compactedOnly && !certainlySame ? nothingToLose(ruling.difference, rules.limits) : undefined) ??
    (ruling.verdict === 'pass' ? tooMuchUnclear(judged, rules.limits) : undefined)
  const largestFirst = (sign: number): ProbeChange[] =>
    judged
      .filter((pair) => sign * (pair.after - pair.before) > NEGLIGIBLE)
      .sort(
        (a, b) => sign * (b.after - b.before - (a.after - a.before)) || gravity(b) - gravity(a) || a.place - b.place,
      )
      .map(probeChange)
  const changeIn = (by: Part['by'], key: string): Part['change'] | undefined =>
    parts.find((part) => part.by === by && part.key === key)?.change
  const byGroup = JUDGED_GROUPS.flatMap((group) => {
    const change = changeIn('group', group)
    return change ? { group, ...change } : []
  })

  return {
    strategy: after.strategy,
    window: after.window,
    ...(blindSpot && ruling.verdict !== 'regression'
      ? { verdict: 'inconclusive', reason: blindSpot, difference: ruling.difference }
      : ruling),
    needed: byGroup.length > 1 ? changeIn('group', 'needed') : undefined,
    fromUser: changeIn('source', 'user'),
    byGroup,
    byKind: parts.filter(({ by }) => by === 'kind').map(({ key, change }) => ({ kind: key, ...change })),
    tokens,
    summarizations: { before: before.summarizations, after: after.summarizations },
    costUsd: { before: before.costUsd, after: after.costUsd },
    lost: largestFirst(-1),
    gained: largestFirst(1),
    unchanged: idsBySession(judged.filter((pair) => Math.abs(pair.after - pair.before) <= NEGLIGIBLE)),
    unpaired: countUnpaired(matches),
    repeatsDiffer: judged.some(({ was, is }) => [was, is].some(({ values }) => new Set(values).size > 1)),
    notJudged: {
      notCompacted: matches.length - exposed.length,
      unscored: exposed.length - judged.length - countUnpaired(exposed),
      tooShort: rules.compactedOnly ? shortSessions(after.sessions) : undefined,
    },
  }
}

function idsBySession(pairs: readonly Pair[]): Record<string, string[]> {
  const bySession = [...groupBy(pairs, ({ session }) => session)]
  return Object.fromEntries(bySession.map(([session, own]) => [session, own.map(({ is }) => is.probe)]))
}

/** By kind, instructions first. Within a kind, what one side plainly kept is the surest change; then the user's words. */
function gravity({ was, is }: Pair): number {
  const kinds: readonly string[] = DETAIL_KINDS
  const rank = kinds.includes(is.kind) ? kinds.indexOf(is.kind) : kinds.length
  const isPlain = [was, is].some(({ said }) => said?.includes(1))
  return Number(isPlain) / 2 + Number(is.fromUser ?? false) / 4 - rank
}

function probeChange({ session, was, is, before, after }: Pair): ProbeChange {
  return {
    ...{ session, probe: is.probe, kind: is.kind, group: is.group, fromUser: is.fromUser, before, after },
    question: is.question ?? was.question,
    statement: is.statement ?? was.statement,
    expected: is.expected ?? was.expected,
    passages: (was.passage ?? is.passage) === undefined ? undefined : { before: was.passage, after: is.passage },
    cause: (after < before ? is : was).cause,
  }
}
