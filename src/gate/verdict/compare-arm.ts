import { DETAIL_KINDS } from '../../details/detail.js'
import { clusteredMean, intervalOf } from '../../stats/clustered-mean.js'
import { groupBy, sum } from '../../support/collections.js'
import { CONFIDENCE } from '../options.js'
import type { ArmScores, SessionScores } from '../scorecard.js'
import { nothingToLose, tooManyUnscored, tooMuchUnclear } from './blind-spots.js'
import { type ArmComparison, type Comparison, JUDGED_GROUPS, type ProbeChange, type TokenGrowth } from './comparison.js'
import { shortSessions } from './nothing-to-judge.js'
import { clustersOf, countUnpaired, matchProbes, type Pair, scoredPairs } from './pair-probes.js'
import { type Part, partsOf } from './parts.js'
import { NEGLIGIBLE, type VerdictRules, verdictOn } from './verdict.js'

type Totals = readonly Pick<SessionScores, 'session' | 'cluster' | 'tokens'>[]

/** The ratio of the totals, less 1. Its error is that of a ratio estimator with the session as its unit. */
export function tokenGrowth(earlier: Totals, later: Totals): TokenGrowth | undefined {
  const earlierTokens = new Map(earlier.map(({ session, tokens }) => [session, tokens]))
  const pairs = later.flatMap(({ session, tokens: is }) => {
    const was = earlierTokens.get(session)
    return was === undefined || is === undefined ? [] : { session, was, is }
  })
  const [before, after] = [sum(pairs.map(({ was }) => was)), sum(pairs.map(({ is }) => is))]
  if (before === 0) return undefined

  const ratio = after / before
  const clusterOf = clustersOf(earlier, later)
  const linearised = [...groupBy(pairs, ({ session }) => clusterOf(session)).values()].map((own) =>
    own.map(({ was, is }) => ratio - 1 + ((is - ratio * was) * pairs.length) / before),
  )
  return { before, after, growth: ratio - 1, ...intervalOf(clusteredMean(linearised), CONFIDENCE) }
}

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
