import { rowsByArm, summarizeRun } from '../../scoring/aggregate/summarize-run.js'
import type { Run } from '../../store/load-run.js'
import { RECORDED } from '../../strategies/built-in/recorded.js'
import { count, plural, withInterval } from '../../text/figures.js'
import { basisName } from './findings.js'

/** What the agent's own compactions did: a headline, and the sentences that follow it. Nothing without `recorded`. */
export function recordedFinding(run: Run): string[] {
  const summary = summarizeRun(run).find(({ strategy }) => strategy === RECORDED)
  const rows = rowsByArm(run).find(({ strategy }) => strategy === RECORDED)?.rows ?? []
  const followed = rows.filter(({ repeat, fate }) => repeat === 1 && fate)
  const having = (wanted: string): string => count(followed.filter(({ fate }) => fate === wanted).length)
  const sessions = new Set(followed.map(({ session }) => session)).size
  return [
    followed.length > 0 &&
      `As recorded, the agent's own compactions lost ${having('lost')} of ${plural(followed.length, 'detail')} in ${plural(sessions, 'session')}. They kept ${having('kept')}, with ${having('unclear')} unclear.`,
    summary?.fidelity &&
      `The ${basisName(run)} of ${RECORDED} is ${withInterval(summary.fidelity)}, with ${count(summary.contextTokens)} tokens of context on average.`,
  ].filter((sentence) => typeof sentence === 'string')
}
