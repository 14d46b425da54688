import { tQuantile } from '../../stats/clustered-mean.js'
import { unseenRate } from '../../stats/shares.js'
import { hundredths, plural, points } from '../../text/figures.js'
import { CONFIDENCE } from '../options.js'
import type { ArmComparison, Change, Limits, Shortfall, TokenGrowth } from './comparison.js'
import { changeOf, type Pair } from './pair-probes.js'
import type { Part } from './parts.js'

const MOST_SESSIONS = 10_000

/** How many more sessions would give a verdict, if the difference stayed where it is. */
function sessionsToSettle(change: Change, margin: number, confidence: number): number | undefined {
  const { mean, sessions, standardError = 0, degreesOfFreedom = 1 } = change
  const room = mean > -margin ? mean + margin : -mean
  const reachWith = (all: number): number =>
    tQuantile(confidence, (degreesOfFreedom * (all - 1)) / (sessions - 1)) * standardError * Math.sqrt(sessions / all)
  let total = sessions + 1
  while (total <= MOST_SESSIONS && reachWith(total) > room) total = Math.ceil(total * 1.05)
  return total <= MOST_SESSIONS ? total - sessions : undefined
}

/** A false regression has three ways to come about, which have to stay under 5% together. */
const RISK = { pass: 1 - CONFIDENCE, overall: 0.028, vital: 0.012, parts: 0.002 }
/** Verdicts on the same growing data tend to agree, so three need each risk divided by 2.5 and not by 3, much as in Pocock's rule. */
const STAGES_EXPONENT = 0.85

/** The confidence that each one-sided bound needs, where the verdict is asked for so many times. */
function confidenceFor(test: keyof typeof RISK, stages: number, tests = 1): number {
  return 1 - RISK[test] / tests / stages ** STAGES_EXPONENT
}

/** Whether another repeat could give an arm its verdict. */
export function wantsRepeats({ verdict, toSettle }: ArmComparison): boolean {
  return verdict === 'inconclusive' && toSettle?.repeatsMayHelp === true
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
  // Repeats average out the noise between runs, but not how much the sessions really differ.
  const isNoisy = ({ values }: Pair['is']): boolean => values.length === 1 || new Set(values).size > 1
  const repeatsMayHelp = !deterministic && pairs.some(({ was, is }) => isNoisy(was) || isNoisy(is))
  const unsettled = (doubt: string, sessions: number | undefined): Ruling => {
    const remedy = sessions ? `About ${plural(sessions, 'more session')} would settle it` : 'Widen --margin'
    return open(`${doubt} ${remedy}${repeatsMayHelp ? ', or try more --repeats' : ''}.`, { sessions, repeatsMayHelp })
  }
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
    const allowing = stages > 1 ? `Allowing for a verdict at any of ${stages} stages, the` : 'The'
    return unsettled(
      `${allowing} loss may be within ${margin}, or as much as ${hundredths(-low)} points.`,
      sessionsToSettle(difference, limits.margin, confidence),
    )
  }
  const [part] = fallen
  if (part) {
    return unsettled(
      `On ${part.name} it is ${downBy(part.change)}: too much to pass, yet one of so many measures can fall by chance.`,
      sessionsToSettle(part.change, 0, confidenceOn(part, parts, stages)),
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
  // A loss that is real but may well be within the margin is left open. More data would pass it.
  const overall =
    difference.mean < -limits.margin + NEGLIGIBLE && isBelowZero(changeOf(pairs, overallConfidence(rules)))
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
