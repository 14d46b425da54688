import { budgetOf } from '../../store/arm.js'
import { count } from '../../text/figures.js'
import type { ArmScores, Scorecard } from '../scorecard.js'

export function neverFired(sizes: readonly number[]): string {
  return `There are no comparable probes: compaction never fired, so the prompt was never used. The longest session has ${count(Math.max(0, ...sizes))} tokens. Lower --window, give longer sessions, or choose a strategy that summarizes.`
}

export function callsSummarizer(arm: ArmScores): boolean {
  return budgetOf(arm).kind !== 'recorded' && Boolean(arm.summarizations)
}

/** The old side counts too: a plugin with the new prompt written into it sends that one on both. */
export function usesPrompt(was: ArmScores, is: ArmScores): boolean {
  return callsSummarizer(is) && [was, is].every((arm) => arm.promptSent || !callsSummarizer(arm))
}

/** Why two sides give no verdict, and what to do. */
export function nothingToJudge(before: Scorecard, after: Scorecard, promptOnTrial: boolean): string {
  const start = 'There are no comparable probes'
  if (promptOnTrial && !after.arms.some(callsSummarizer))
    return neverFired(after.arms[0]?.sessions.map(({ size = 0 }) => size) ?? [])
  const ignoresPrompt = ({ arms }: Scorecard): boolean =>
    arms.some(callsSummarizer) && !arms.some((arm) => callsSummarizer(arm) && arm.promptSent)
  if (promptOnTrial && [before, after].some(ignoresPrompt)) {
    return `${start}: no request to the summarizer held the prompt. Have the plugin pass the "prompt" that start() is given to summarize(), or choose another strategy.`
  }
  const cures = [
    'Add probes with --plant N or --probes FILE',
    promptOnTrial && 'lower --window',
    !after.settings.reader && 'score more of them with --reader SPEC',
  ]
  const why = promptOnTrial ? 'no scored probe had its evidence compacted' : 'none is scored on both sides'
  return `${start}: ${why}. ${cures.filter(Boolean).join(', or ')}.`
}
