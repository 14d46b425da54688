import type { Probe } from '../../sessions/session.js'
import { sha256 } from '../../support/hash.js'

/** Two runs are compared by ids, so an id has to mean the same probe whatever else is mined. */
export function withContentId(probe: Omit<Probe, 'id'>): Probe {
  const { kind, statement, question, answers, evidence, after } = probe
  const content = JSON.stringify([statement ?? [question, answers], evidence, after])
  return { id: `${kind}-${sha256(content).slice(0, 8)}`, ...probe }
}
