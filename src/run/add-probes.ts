import type { FoundSecrets } from '../privacy/known-secrets.js'
import { scanSession } from '../privacy/redact.js'
import { plantProbes } from '../probes/plant-probes.js'
import { sealingKey, sealProbes, unsealProbes } from '../probes/sealed-probes.js'
import { type Session, versionOf } from '../sessions/session.js'
import { withDefaults } from '../settings/settings.js'
import type { ListedSession } from '../store/listed-sessions.js'
import { asEarlierRead, lastingMarks, type MinedSession, version1Marks } from '../store/migrations/sessions.js'
import { shortHash } from '../support/hash.js'
import type { Threads } from './execute/threads.js'
import type { DataOptions } from './options.js'

export interface ProbedSession {
  session: Session
  json: string
  listed: ListedSession
  /** Encrypts its mined probes in the manifest. Absent where it came with its own probes, and so is not mined. */
  key?: Buffer
  /** Its probes have just been mined, and are no earlier run's. */
  isFresh: boolean
  findings: FoundSecrets
}

/** The session with its mined and planted probes. Where an earlier run listed it, they are that run's. */
export async function addProbes(
  given: Session,
  earlier: ListedSession | undefined,
  options: DataOptions,
  threads: Threads,
): Promise<ProbedSession> {
  const { seed, plant, probes: sheet, tokenizer, encoding } = withDefaults(options)
  const withProbes = ({ session, mined }: MinedSession): Session => {
    const whole = mined ? { ...session, probes: mined } : session
    return plantProbes({ ...whole, version: versionOf(whole) }, { count: plant, seed })
  }

  const key = sheet || given.probes?.length ? undefined : sealingKey(JSON.stringify(given))
  const kept = key && earlier?.sealedProbes ? unsealProbes(earlier.sealedProbes, key) : undefined
  const found = key && !kept ? await threads.mine({ session: given, seed, tokenizer, encoding }) : undefined
  const reading = asEarlierRead({ session: given, mined: kept ?? found?.probes }, earlier, found?.drawn)
  const session = withProbes(reading)
  const json = JSON.stringify(session)
  const hash = shortHash(json)
  const probed = {
    session,
    json,
    key,
    isFresh: !!found && reading.mined === found.probes,
    findings: found?.findings ?? scanSession(given),
  }
  if (hash === earlier?.hash) return { ...probed, listed: earlier }

  const hashOf = (other: MinedSession): string => shortHash(JSON.stringify(withProbes(other)))
  const listed = {
    id: session.id,
    hash,
    probes: session.probes?.length ?? 0,
    givenHash: key ? shortHash(`${key.toString('hex')} ${plant}`) : hash,
    ...version1Marks({ session: reading.session, hash, drawn: found?.drawn }, hashOf),
    sealedProbes: key && reading.mined && sealProbes(reading.mined, key),
  }
  return { ...probed, listed }
}

/** Lists a session again after its probes or its secrets were changed. Its `givenHash` stays, so it is the same data. */
export function relisted(listed: ListedSession, session: Session): Pick<ProbedSession, 'listed' | 'json'> {
  const json = JSON.stringify({ ...session, version: versionOf(session) })
  const probes = session.probes?.length ?? 0
  return { json, listed: { ...listed, ...lastingMarks(listed), hash: shortHash(json), probes } }
}
