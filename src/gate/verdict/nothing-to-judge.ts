import { budgetOf } from '../../store/arm.js'
import { count, plural } from '../../text/figures.js'
import type { ArmScores, Scorecard, SessionScores } from '../scorecard.js'
import type { ShortSessions } from './comparison.js'

/** Compaction has to come some way before a session's end. */
const WINDOW_IN_A_SESSION = 0.8
/** A smaller window is mostly the reserve for the reply. */
const LEAST_WINDOW = 1000

/** A round window at which at least half of the sessions with these sizes in tokens would compact. */
export function windowToUse(sizes: readonly number[]): Pick<ShortSessions, 'window' | 'wouldUse'> {
  const median = sizes.toSorted((a, b) => a - b)[Math.floor((sizes.length - 1) / 2)] ?? 0
  const step = 10 ** (String(Math.floor(median * WINDOW_IN_A_SESSION)).length - 2)
  const window = Math.floor((median * WINDOW_IN_A_SESSION) / step) * step
  return window < LEAST_WINDOW ? {} : { window, wouldUse: sizes.filter((size) => size > window).length }
}

export function neverFired(sizes: readonly number[]): string {
  const { window, wouldUse = 0 } = windowToUse(sizes)
  const which = window ? ` (--window ${window} would use ${plural(wouldUse, 'session')})` : ''
  return `There are no comparable probes: compaction never fired, so the prompt was never used. The longest session has ${count(Math.max(0, ...sizes))} tokens. Lower --window${which}, give longer sessions, or choose a strategy that summarizes.`
}

export function shortSessions(all: readonly SessionScores[]): ShortSessions | undefined {
  const short = all.filter(({ summarized }) => summarized === false)
  if (short.length === 0) return undefined
  return { sessions: short.map(({ session }) => session), ...windowToUse(short.map(({ size = 0 }) => size)) }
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
