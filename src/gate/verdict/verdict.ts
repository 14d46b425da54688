import { clusteredMean, tQuantile } from '../../stats/clustered-mean.js'
import { unseenRate } from '../../stats/shares.js'
import { mean, sum } from '../../support/collections.js'
import { hundredths, plural, points } from '../../text/figures.js'
import { CONFIDENCE } from '../options.js'
import type { ProbeScore } from '../scorecard.js'
import type { ArmComparison, Change, Comparison, Limits, Shortfall, TokenGrowth } from './comparison.js'
import { bySession, changeOf, type Pair } from './pair-probes.js'
import type { Part } from './parts.js'

const MOST_REPEATS = 100
const MOST_SESSIONS = 10_000

/** How much more data would bring one of the bounds inside its limit, if the difference stayed where it is. */
export function shortfall(
  pairs: readonly Pair[],
  change: Change,
  margin: number,
  deterministic: boolean,
  confidence: number,
): Shortfall {
  const { mean: difference, sessions, standardError, degreesOfFreedom } = change
  if (standardError === undefined || degreesOfFreedom === undefined) return { sessions: 1 }
  const room = Math.max(difference + margin, -difference)

  let total = sessions + 1
  const reachWith = (all: number): number =>
    tQuantile(confidence, (degreesOfFreedom * (all - 1)) / (sessions - 1)) * standardError * Math.sqrt(sessions / all)
  while (total <= MOST_SESSIONS && reachWith(total) > room) total = Math.ceil(total * 1.05)
  const moreSessions = total <= MOST_SESSIONS ? total - sessions : undefined
  if (deterministic) return { sessions: moreSessions }

  // Repeats average out the noise between runs, but not how much the sessions really differ.
  const variance = standardError ** 2
  const noise = Math.min(variance, runNoise(pairs) ?? variance)
  const allowedNoise = (room / tQuantile(confidence, degreesOfFreedom)) ** 2 - (variance - noise)
  const repeats = pairs[0]?.is.values.length ?? 1
  const needed = Math.ceil((repeats * noise) / allowedNoise)
  const helps = allowedNoise > 0 && needed <= MOST_REPEATS
  return { repeats: helps ? Math.max(1, needed - repeats) : undefined, sessions: moreSessions }
}

/** The part of the difference's variance that comes from repeats. One repeat cannot tell. */
function runNoise(pairs: readonly Pair[]): number | undefined {
  const parts = bySession(pairs).flatMap((own) =>
    [own.map(({ was }) => was), own.map(({ is }) => is)].map((scores) => {
      const variance = varianceOfMean(scores)
      return variance && variance * (own.length / pairs.length) ** 2
    }),
  )
  const known = parts.filter((part) => part !== undefined)
  return known.length === parts.length ? sum(known) : undefined
}

function varianceOfMean(scores: readonly ProbeScore[]): number | undefined {
  const repeats = (scores[0]?.values ?? []).flatMap(
    (_, repeat) => mean(scores.map(({ values }) => values[repeat])) ?? [],
  )
  const error = clusteredMean(repeats.map((value) => [value]))?.standardError
  return error && error ** 2
}

/** A false regression has three ways to come about, which have to stay under 5% together. */
const RISK = { pass: 1 - CONFIDENCE, overall: 0.028, vital: 0.012, parts: 0.002 }
/** Verdicts on the same growing data tend to agree, so three need each risk divided by 2.5 and not by 3, much as in Pocock's rule. */
const STAGES_EXPONENT = 0.85

/** The confidence that each one-sided bound needs, where the verdict is asked for so many times. */
export function confidenceFor(test: keyof typeof RISK, stages: number, tests = 1): number {
  return 1 - RISK[test] / tests / stages ** STAGES_EXPONENT
}

/** Whether another repeat could give an arm its verdict. Two repeats tell the noise too poorly to give up on their word. */
export function wantsRepeats({ verdict, toSettle, repeatsDiffer }: ArmComparison): boolean {
  return (
    verdict === 'inconclusive' && toSettle !== undefined && (toSettle.repeats !== undefined || repeatsDiffer === true)
  )
}

export function isOpen({ verdict, arms }: Comparison): boolean {
  return verdict === 'inconclusive' && arms.some(wantsRepeats)
}

/** Below this, a difference is the rounding of averages. */
export const NEGLIGIBLE = 1e-9

export type Ruling = Pick<ArmComparison, 'verdict' | 'reason' | 'toSettle' | 'difference'>

export interface VerdictRules {
  limits: Limits
  /** No model had a part in either side's results. */
  deterministic: boolean
  /** How many times the verdict may be asked for as repeats are added. */
  stages: number
}

/** The verdict on one strategy at one window. */
export function verdictOn(
  pairs: readonly Pair[],
  parts: readonly Part[],
  tokens: TokenGrowth | undefined,
  rules: VerdictRules,
): Ruling {
  const { limits, deterministic, stages } = rules
  const difference = changeOf(pairs)
  const { costlier, maybeCostlier } = growthPastLimit(tokens, limits)
  const ruling = (verdict: Ruling['verdict'], ...sentences: (string | false | undefined)[]): Ruling => ({
    verdict,
    reason: sentences.filter(Boolean).join(' '),
    difference,
  })
  if (!difference) return ruling(costlier ? 'regression' : 'not-compared', costlier, 'It has no probe to judge on.')

  const fallen = parts.filter(({ change }) => change.mean < -limits.margin - NEGLIGIBLE && isBelowZero(change))
  const forgets = clearLoss(pairs, difference, parts, fallen, rules)
  if (forgets || costlier) return ruling('regression', forgets, costlier)

  const unchanged = pairs.every(({ before, after }) => Math.abs(after - before) < NEGLIGIBLE)
  if (unchanged && deterministic && !maybeCostlier) return ruling('pass', 'No probe changed.')
  const open = (doubt: string, toSettle: Shortfall): Ruling => ({
    ...ruling('inconclusive', doubt, maybeCostlier),
    toSettle,
  })
  if (difference.sessions === 1) {
    return open('One session gives no interval. It takes at least 1 more, and about a dozen to tell small changes.', {
      sessions: 1,
    })
  }

  const margin = `the margin of ${hundredths(limits.margin)}`
  const confidence = confidenceFor('pass', stages)
  const { low = -1, standardError = 0 } = changeOf(pairs, confidence) ?? {}
  // Sessions may agree by chance, however little they differ, and repeats of the same probes do not mend that.
  const isUniform = standardError < NEGLIGIBLE
  const { low: shown = -1, mean, probes, sessions } = difference
  const worst = isUniform ? shown : mean - unseenRate(probes, CONFIDENCE)
  const isWithin = (bound: number): boolean => bound >= -limits.margin - NEGLIGIBLE
  if (!isWithin(worst) && (isUniform || isWithin(low))) {
    const room = mean + limits.margin
    const more = room > NEGLIGIBLE ? Math.ceil(sessions * ((mean - worst) / room - 1)) : undefined
    const start = unchanged ? 'No probe changed, but' : `The change is ${points(mean)} points, but`
    const cure = more ? `Add about ${plural(more, 'session')}, or probes with --plant N` : 'Add sessions'
    return open(
      `${start} ${plural(probes, 'probe')} could miss a loss of ${hundredths(-worst)} points, past ${margin}. ${cure}, or widen --margin.`,
      { sessions: more },
    )
  }
  if (!isUniform && !isWithin(low)) {
    const toSettle = shortfall(pairs, difference, limits.margin, deterministic, confidence)
    const { high } = changeOf(pairs, overallConfidence(rules)) ?? {}
    const allowing = stages > 1 ? `Allowing for a verdict at any of ${stages} stages, the` : 'The'
    return open(
      `${allowing} change lies between ${points(low)} and ${points(high)} points: it may be no loss, or a loss past ${margin}. ${remedy(toSettle)}`,
      toSettle,
    )
  }
  const [part] = fallen
  if (part) {
    const toSettle = shortfall(part.pairs, part.change, 0, deterministic, confidenceOn(part, parts, stages))
    return open(
      `On ${part.name} it is ${downBy(part.change)}: too much to pass, yet one of so many measures can fall by chance. ${remedy(toSettle)}`,
      toSettle,
    )
  }
  const atWorst = `At worst ${points(Math.min(shown, worst))} points, which is within ${margin}.`
  return ruling('pass', unchanged && 'No probe changed.', atWorst, maybeCostlier)
}

/** The losses that chance does not explain, in words: of all the probes, and of the first part that fell. */
function clearLoss(
  pairs: readonly Pair[],
  difference: Change,
  parts: readonly Part[],
  fallen: readonly Part[],
  rules: VerdictRules,
): string {
  const { limits, stages } = rules
  const isAlikeEverywhere = difference.sessions > 1 && (difference.standardError ?? 0) < NEGLIGIBLE
  // With no model there is no noise to blame, however wide the bounds on so few probes are.
  if (rules.deterministic && isAlikeEverywhere && difference.mean < -limits.margin - NEGLIGIBLE) {
    return `It forgets more: down ${hundredths(-difference.mean)} points in every session.`
  }
  const overall =
    (difference.low ?? -1) < -limits.margin - NEGLIGIBLE && isBelowZero(changeOf(pairs, overallConfidence(rules)))
  const part = fallen.find(
    (one) => one.pairs.length < pairs.length && isBelowZero(changeOf(one.pairs, confidenceOn(one, parts, stages))),
  )
  if (!overall) return part ? `It forgets more of ${part.name}: ${downBy(part.change)}.` : ''
  const [worst] = fallen
    .filter(({ pairs: own }) => own.length < pairs.length)
    .sort((a, b) => (a.change.high ?? 0) - (b.change.high ?? 0))
  return `It forgets more: ${downBy(difference)}.${worst ? ` On ${worst.name} it is down ${hundredths(-worst.change.mean)}.` : ''}`
}

/** With no model, a change that does nothing moves no probe, so there is no false alarm to share out. */
function overallConfidence({ deterministic, stages }: VerdictRules): number {
  return deterministic ? CONFIDENCE : confidenceFor('overall', stages)
}

function confidenceOn({ isVital }: Part, parts: readonly Part[], stages: number): number {
  return confidenceFor(isVital ? 'vital' : 'parts', stages, parts.filter((one) => one.isVital === isVital).length)
}

function isBelowZero(change: Change | undefined): boolean {
  return (change?.high ?? 1) < -NEGLIGIBLE
}

function downBy({ mean, high = 0 }: Change): string {
  return `down ${hundredths(-mean)} points, and by at least ${hundredths(-high)}`
}

function growthPastLimit(
  tokens: TokenGrowth | undefined,
  { maxCostIncrease }: Limits,
): { costlier?: string; maybeCostlier?: string } {
  const { growth = 0, low = 0 } = tokens ?? {}
  const [grew, limit] = [`Tokens grew by ${hundredths(growth)}%`, `the limit of ${hundredths(maxCostIncrease)}%`]
  if (low > maxCostIncrease + NEGLIGIBLE)
    return { costlier: `${grew}, and by at least ${hundredths(low)}%: past ${limit}.` }
  if (growth > maxCostIncrease + NEGLIGIBLE)
    return { maybeCostlier: `${grew}, but the sessions do not show that ${limit} is passed.` }
  return {}
}

function remedy({ repeats, sessions }: Shortfall): string {
  const options = [repeats && plural(repeats, 'more repeat'), sessions && plural(sessions, 'more session')].filter(
    Boolean,
  )
  if (options.length === 0) return 'No practical amount of data would settle it. Widen --margin.'
  return `About ${options.join(' or ')} would settle it${repeats ? '' : '; more repeats would not'}.`
}
