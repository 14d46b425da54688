import { mean } from '../../support/collections.js'
import { hundredths, plural, share } from '../../text/figures.js'
import type { ProbeScore } from '../scorecard.js'
import type { Change, Limits } from './comparison.js'
import type { Match } from './pair-probes.js'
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
