import { mean } from '../../support/collections.js'
import { hundredths, plural, share } from '../../text/figures.js'
import type { ProbeScore } from '../scorecard.js'
import type { Change, Limits } from './comparison.js'
import { changeOf, type Match, type Pair } from './pair-probes.js'
import { NEGLIGIBLE } from './verdict.js'

/** A probe that is not measured, such as one with no literal answer, is one that the metric does not apply to. */
export function isMeasured({ values, unreadable }: ProbeScore): boolean {
  return unreadable || values.some((value) => value !== undefined)
}

/** Says so where a loss past the margin could hide among the results that have no score. */
export function tooManyUnscored(matches: readonly Match[], { margin }: Limits): string | undefined {
  const measured = matches.filter(({ was, is }) => isMeasured(was) || isMeasured(is))
  const unscored = ({ values }: ProbeScore): number | undefined => mean(values.map((one) => Number(one === undefined)))
  const before = mean(measured.map(({ was }) => unscored(was))) ?? 0
  const after = mean(measured.map(({ is }) => unscored(is))) ?? 0
  if (Math.max(before, after) <= margin + NEGLIGIBLE) return undefined
  return `Of the results for ${plural(measured.length, 'probe')}, ${hundredths(before)}% before and ${hundredths(after)}% after have no score, so a loss past the margin of ${hundredths(margin)} could hide there. Either a judge's verdicts were unreadable, or the reader refused or could not take the context: probes.csv has the rows. Choose another --judge or --reader, or lower --window.`
}

/** Says so where the old prompt has too little to lose for any new one to fail. */
export function nothingToLose(difference: Change | undefined, { margin }: Limits): string | undefined {
  if (!difference || difference.before > margin + NEGLIGIBLE) return undefined
  return `The old prompt scores only ${share(difference.before)} on these probes, so no drop past the margin of ${hundredths(margin)} points could show. Look at its summaries and the reader's replies with "explain"; then change the model or the probes, or lower --margin.`
}

/** Paraphrase leaves some kept details unclear, and is allowed this many margins of them. */
const MARGINS_FOR_PARAPHRASE = 2

/** Says so where too much went from kept to unclear, which is also where a vague summary would hide. */
export function tooMuchUnclear(pairs: readonly Pair[], { margin }: Limits): string | undefined {
  const kept = ({ said = [] }: ProbeScore): number => mean(said.map((value) => value && Math.floor(value))) ?? 0
  const change = changeOf(
    pairs.filter(({ byFate }) => byFate).map((pair) => ({ ...pair, before: kept(pair.was), after: kept(pair.is) })),
  )
  if (!change || change.mean >= -MARGINS_FOR_PARAPHRASE * margin - NEGLIGIBLE || (change.high ?? 0) >= 0)
    return undefined
  return `Little is plainly lost, but the share that is plainly kept fell from ${share(change.before)} to ${share(change.after)}. The rest is unclear: said in other words, or too vaguely to count. Add --judge SPEC to settle which.`
}
