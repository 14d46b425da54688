import { count, plural } from '../../text/figures.js'
import type { SessionScores } from '../scorecard.js'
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
