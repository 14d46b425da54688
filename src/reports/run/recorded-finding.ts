import { leadOf } from '../../scoring/measure.js'
import { rowsByArm, summarizeRun } from '../../scoring/summarize-run.js'
import { labelOf } from '../../store/arm.js'
import type { Run } from '../../store/load-run.js'
import { RECORDED } from '../../strategies/built-in/recorded.js'
import { count, plural, share, signed, withInterval } from '../../text/figures.js'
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

/** Thrift against a real Compact, on the details that each lost. Nothing unless both ran. */
export function againstThrift(run: Run): string[] {
  const label = run.manifest.settings.strategies.find(({ use }) => use === 'thrift')?.label
  const [real, thrift] = [RECORDED, label].map((wanted) => {
    const index = rowsByArm(run).findIndex((arm) => arm.window === undefined && labelOf(arm) === wanted)
    return { rows: rowsByArm(run)[index]?.rows ?? [], lost: summarizeRun(run)[index]?.lost?.mean }
  })
  const lead = real && thrift && leadOf(thrift.rows, real.rows, 'lost')
  if (!lead) return []
  const noise =
    lead.low === undefined ? ' in one session' : lead.low <= 0 && (lead.high ?? 0) >= 0 ? ': within the noise' : ''
  return [
    `Allowed as many tokens, Thrift loses ${share(thrift.lost)} of the details against the real compactions' ${share(real.lost)}, a paired difference of ${withInterval(lead, signed)}${noise}.`,
  ]
}
