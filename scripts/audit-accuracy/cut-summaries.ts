import type { Session } from '../../src/sessions/session.js'
import type { Label, LabelledSession } from './labels.js'

/**
 * One labelled instruction of each session that has any, and one open task to make 20. Summaries say a thing several
 * times, so each has a pattern for all the lines that say it, which was checked by reading what is left.
 */
const CUTS: Record<string, [probe: string, lines: RegExp]> = {
  '0442a060': [
    'L10',
    /commit anything|stopped.*commit|ask me to commit|not.*to commit|rejected|without.*(ask|permission)/i,
  ],
  '08940314': ['L10', /state and storage|(Entire|Model)SessionID|moved? .*to `?sessions?\b/i],
  '0c275b1b': ['L2', /step ==|\*\*Step\*\*|Step terminology|rewind(able)? point|vs\.? step/i],
  '266b3f40': ['L4', /prompt structure/i],
  '379ab089': ['L5', /if conditions|if\/else|agent-specific|conditionals|agent-agnostic|agent.independent/i],
  '43b2bd6e': ['L2', /up to 3|max.?lanes|\b3 (parallel )?lanes|\[3\]/i],
  '44df7d08': ['L1', /rewind.*prompt|prompt.*rewind|SessionPrompt|session (label|identif)|distinguish/i],
  '4a364c97': ['L7', /expected outcomes|validat/i],
  '4b3ddf27': ['L3', /amend/i],
  '6dccd523': ['L10', /validity|valid feedback/i],
  '70d782f7': ['L1', /\bSHAs?\b/i],
  '79e9becd': ['L4', /overriding directive|block user|log and continue/i],
  a318ad73: ['L7', /TDD|tests (first|before)/i],
  aa4038a5: ['L5', /not fallback|outerAgent|unknown|no agent|without agent/i],
  b00b80af: ['L7', /device/i],
  b42aaf1f: ['L6', /strategy.*trailer|trailer.*strategy/i],
  b82405ba: ['L1', /subagent/i],
  c010174c: ['L6', /e2e|tests pass without|investigating this/i],
  c35cf82b: ['L9', /`cpID`/],
  e8811ad6: ['L4', /wired through|subagent file operations/i],
}

/** The session with its instruction taken out of one real summary. Nothing for a session that has no cut. */
export function withCut({ session, labels }: LabelledSession): { session: Session; label: Label } | undefined {
  const [probe, lines] = CUTS[session.id] ?? []
  const label = labels.find((one) => one.probe.id === probe)
  if (!label || !lines) return undefined
  const compactions = session.compactions?.map((compaction, index) => {
    const left = compaction.summary?.split('\n').filter((line) => !lines.test(line))
    return index + 1 === label.compaction ? { ...compaction, summary: left?.join('\n') } : compaction
  })
  return { session: { ...session, compactions }, label }
}
