import { type KnownSecrets, secretsOf } from '../../privacy/known-secrets.js'
import type { Probe, Session } from '../../sessions/session.js'
import type { CountTokens } from '../../text/tokenizer.js'
import { indexSession } from '../session-index.js'
import { mineStatements } from './mine-statements.js'
import { mineValues } from './mine-values.js'
import { resumptionsOf } from './resumptions.js'

export interface MineOptions {
  seed: number
  countTokens: CountTokens
}

export interface Mined {
  probes: Probe[]
  /** What runs of format version 1 asked. One that is in both lists has the same id in both. */
  version1: Probe[]
  holdsSecrets: boolean
}

/** Finds `needed`, `fact` and `statement` probes in a session, without a model. It never reads a compaction's summary. */
export function mineProbes(session: Session, { seed, countTokens }: MineOptions): Mined {
  const index = indexSession(session, countTokens)
  const values = mineValues(session, index, seed)
  const askable = values.filter(({ awkward }) => !awkward).map(({ probe }) => probe)
  const secrets = secretsOf(session)
  return {
    probes: withoutSecrets([...askable, ...mineStatements(index, resumptionsOf(session, index))], secrets),
    version1: values.map(({ probe }) => probe),
    holdsSecrets: !secrets.isEmpty,
  }
}

export function withoutSecrets(probes: readonly Probe[], secrets: KnownSecrets): Probe[] {
  return probes.filter(
    ({ question = '', statement = '', answers, stale = [], cues = [] }) =>
      ![question, statement, answers, stale, cues].flat().some((text) => text && secrets.reveals(text)),
  )
}
