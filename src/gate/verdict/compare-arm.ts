import { DETAIL_KINDS } from '../../details/detail.js'
import { clusteredMean, intervalOf } from '../../stats/clustered-mean.js'
import { groupBy, mean, sum } from '../../support/collections.js'
import { hundredths } from '../../text/figures.js'
import { CONFIDENCE } from '../options.js'
import type { ArmScores, SessionScores } from '../scorecard.js'
import { hiddenByCuts, MORE_ROOM, neverExercised, nothingToLose, tooManyUnscored, unreadPrompt } from './blind-spots.js'
import { type ArmComparison, type Comparison, JUDGED_GROUPS, type ProbeChange, type TokenGrowth } from './comparison.js'
import { clustersOf, countUnpaired, matchProbes, type Pair, scoredPairs } from './pair-probes.js'
import { type Part, partsOf } from './parts.js'
import { NEGLIGIBLE, type Ruling, type VerdictRules, verdictOn } from './verdict.js'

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

export interface Rules extends VerdictRules, Pick<Comparison, 'basis' | 'compactedOnly'> {
  /** Whether both sides ran the same source of a plugin. Absent for a built-in strategy. */
  sameCode?: boolean
  /** A model wrote summaries, and only the rules read them. */
  isUnjudged?: boolean
}

export function compareArm(before: ArmScores, after: ArmScores, rules: Rules): ArmComparison {
  const matches = matchProbes(before, after, rules.basis)
  // A prompt cannot touch what is still there word for word, and such probes would dilute its effect.
  const exposed = matches.filter(({ was, is }) => !rules.compactedOnly || was.compacted || is.compacted)
  const judged = scoredPairs(exposed)
  const parts = partsOf(judged)
  const tokens = tokenGrowth(before.sessions, after.sessions)
  const ruling = verdictOn(judged, parts, tokens, rules)
  const { limits } = rules
  const [invalid, unread] = [invalidOutputs(before, after, rules), unreadPrompt(before, after, rules.sameCode)]
  const blindSpot =
    ruling.verdict === 'regression'
      ? explainedAway(judged, tokens, rules)
      : (unread ??
        tooManyUnscored(exposed, limits) ??
        nothingToLose(ruling.difference, limits) ??
        (rules.sameCode === false ? neverExercised(after) : undefined) ??
        hiddenByCuts(judged, limits))
  const overruled: Ruling | undefined =
    invalid ?? (blindSpot ? { verdict: 'inconclusive', reason: blindSpot } : undefined)
  const largestFirst = (sign: number): ProbeChange[] =>
    judged
      .filter((pair) => sign * (pair.after - pair.before) > NEGLIGIBLE)
      .sort(
        (a, b) => sign * (b.after - b.before - (a.after - a.before)) || gravity(b) - gravity(a) || a.place - b.place,
      )
      .map(probeChange)
  const changeIn = (by: Part['by'], key: string): Part['change'] | undefined =>
    parts.find((part) => part.by === by && part.key === key)?.change
  const short = after.sessions.filter(({ summarized }) => summarized === false).map(({ session }) => session)
  const byGroup = JUDGED_GROUPS.flatMap((group) => {
    const change = changeIn('group', group)
    return change ? { group, ...change } : []
  })

  return {
    strategy: after.strategy,
    window: after.window,
    ...(overruled ?? ruling),
    difference: ruling.difference,
    promptUnread: unread ? true : undefined,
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
    notJudged: {
      notCompacted: matches.length - exposed.length,
      unscored: exposed.length - judged.length - countUnpaired(exposed),
      tooShort: rules.compactedOnly && short.length > 0 ? { sessions: short } : undefined,
    },
  }
}

/** With a model the outputs differ by chance, so a share that the old side had too may move within the margin. */
function invalidOutputs(
  before: ArmScores,
  after: ArmScores,
  { deterministic, limits, sameCode }: Rules,
): Ruling | undefined {
  const [was, is] = [before, after].map(({ sessions }) => mean(sessions.map(({ invalid }) => invalid)))
  if (!is || (was === undefined && sameCode)) return undefined
  const rejected = `A provider would reject ${hundredths(is)}% of its outputs`
  if (was === undefined)
    return {
      verdict: 'inconclusive',
      reason: `${rejected}, and the old side has no such count. Mend them, or renew the baseline.`,
    }
  const allowed = was > 0 && !deterministic ? was + limits.margin : was
  return is > allowed + NEGLIGIBLE
    ? { verdict: 'regression', reason: `${rejected}, against ${hundredths(was)}% before.` }
    : undefined
}

/** Says so where a regression rests on what was not measured: text past a cut, or a paraphrase that no judge read. */
function explainedAway(pairs: readonly Pair[], tokens: TokenGrowth | undefined, rules: Rules): string | undefined {
  const goesWithout = (isInDoubt: (pair: Pair) => boolean | undefined): boolean => {
    const excused = pairs.map((pair) =>
      isInDoubt(pair) ? { ...pair, after: Math.max(pair.before, pair.after) } : pair,
    )
    return verdictOn(excused, partsOf(excused), tokens, rules).verdict !== 'regression'
  }
  if (goesWithout(({ cut }) => cut.after))
    return `It keeps less, but only where its summaries were cut at their limit. ${MORE_ROOM}`
  if (rules.isUnjudged && goesWithout(({ is }) => is.values === is.said && !is.values.includes(0)))
    return 'More details are unclear to the rules: said in other words, or too vaguely. Add --judge SPEC to settle which.'
  return undefined
}

function idsBySession(pairs: readonly Pair[]): Record<string, string[]> {
  const bySession = [...groupBy(pairs, ({ session }) => session)]
  return Object.fromEntries(bySession.map(([session, own]) => [session, own.map(({ is }) => is.probe)]))
}

/** By kind, instructions first. Within a kind, the user's words. */
function gravity({ is }: Pair): number {
  const kinds: readonly string[] = DETAIL_KINDS
  const rank = kinds.includes(is.kind) ? kinds.indexOf(is.kind) : kinds.length
  return Number(is.fromUser ?? false) / 2 - rank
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
