// What a comparison could not see. Each of these says why there can be no pass, and what to do.
import { groupBy, mean } from '../../support/collections.js'
import { hundredths, plural, share } from '../../text/figures.js'
import type { ArmScores, ProbeScore } from '../scorecard.js'
import type { Change, Limits } from './comparison.js'
import type { Match, Pair } from './pair-probes.js'
import { NEGLIGIBLE } from './verdict.js'

/** A probe that is not measured, such as one with no literal answer, is one that the metric does not apply to. */
export function isMeasured({ values, unreadable }: ProbeScore): boolean {
  return unreadable || values.some((value) => value !== undefined)
}

/** Each group counts by itself, so that those which need no model do not thin the gaps out. */
export function tooManyUnscored(matches: readonly Match[], { margin }: Limits): string | undefined {
  const measured = matches.filter(({ was, is }) => isMeasured(was) || isMeasured(is))
  const unscored = ({ values }: ProbeScore): number | undefined => mean(values.map((one) => Number(one === undefined)))
  for (const group of groupBy(measured, ({ is }) => is.group).values()) {
    const before = mean(group.map(({ was }) => unscored(was))) ?? 0
    const after = mean(group.map(({ is }) => unscored(is))) ?? 0
    if (Math.max(before, after) <= margin + NEGLIGIBLE) continue
    return `Of the results for ${plural(group.length, 'probe')}, ${hundredths(before)}% before and ${hundredths(after)}% after have no score, so a loss past the margin of ${hundredths(margin)} could hide there. A judge could not be read or misquoted the summary, or the reader gave no answer. Name a more capable --judge or --reader, or leave summaries to the rules with --judge none.`
  }
  return undefined
}

export function nothingToLose(difference: Change | undefined, { margin }: Limits): string | undefined {
  if (!difference || Math.max(difference.before, difference.after) > margin + NEGLIGIBLE) return undefined
  return `The sides score only ${share(difference.before)} and ${share(difference.after)}, so no loss past the margin of ${hundredths(margin)} points could show. See why with "explain", and check that --window is your agent's.`
}

/** Code that manages a context does its work only once the window fills, and a prompt in it is not even sent before. */
export function neverExercised({ summarizations, sessions }: ArmScores): string | undefined {
  if (summarizations || sessions.some(({ untouched }) => untouched === false)) return undefined
  return "Its code changed, but it never summarized or dropped a probe's evidence, so the change may not have run. Give sessions that overflow the window."
}

export const MORE_ROOM =
  'Give summaries more room (--summary-tokens, or the limit in your own code), or have the prompt ask for shorter ones.'

/** What an old summary lacks may have stood past its cut, and the new side's loss of that would not show. */
export function hiddenByCuts(pairs: readonly Pair[], { margin }: Limits): string | undefined {
  if (!pairs.some(({ cut }) => cut.before)) return undefined
  const worst = mean(pairs.map(({ cut, before, after }) => (cut.before ? 1 : before) - after)) ?? 0
  if (worst <= margin + NEGLIGIBLE) return undefined
  return `The old side's summaries were cut at their limit, which could hide a loss of ${hundredths(worst)} points. ${MORE_ROOM}`
}

/** The extractive summarizer answers any wording alike. Earlier releases recorded none, so there any edit may be to it. */
export function unreadPrompt(before: ArmScores, after: ArmScores, sameCode?: boolean): string | undefined {
  const mayDiffer = before.wordingHash ? before.wordingHash !== after.wordingHash : sameCode === false
  if (!after.wordingHash || !mayDiffer) return undefined
  return 'What its code tells the summarizer is not what the old side recorded, and no model read that. To measure it, run "bench --summarizer SPEC --judge SPEC" on the old code and on the new, and "compare" the two. To take it in without that, run "gate --update-baseline --accept-unmeasured".'
}
