import { plantProbes } from '../probes/plant-probes.js'
import { sealingKey, sealProbes, unsealProbes } from '../probes/sealed-probes.js'
import type { Probe, Session } from '../sessions/session.js'
import { versionOf } from '../sessions/session-version.js'
import { withDefaults } from '../settings/settings.js'
import type { ListedSession } from '../store/listed-sessions.js'
import { asVersion1, hasFullerCompactions, isVersion1 } from '../store/migrations/version-1.js'
import { sha256 } from '../support/hash.js'
import type { Threads } from './execute/threads.js'
import type { DataOptions } from './options.js'

export interface ProbedSession {
  session: Session
  json: string
  listed: ListedSession
  /** What its mined probes are sealed with. Absent where it came with its own. */
  key?: Buffer
  /** The miner has looked for secrets in all but its probes, and found none. */
  isClean: boolean
}

export const shortHash = (text: string): string => sha256(text).slice(0, 16)

/** The session with its mined and planted probes. Where an earlier run listed it, they are the ones that that run had. */
export async function addProbes(
  given: Session,
  earlier: ListedSession | undefined,
  options: DataOptions,
  threads: Threads,
): Promise<ProbedSession> {
  const { seed, plant, probes: sheet, tokenizer, encoding } = withDefaults(options)
  const finish = (session: Session, probes: Probe[] | undefined): Session => {
    const probed = probes ? { ...session, probes } : session
    return plantProbes({ ...probed, version: versionOf(probed) }, { count: plant, seed })
  }

  const key = sheet || given.probes?.length ? undefined : sealingKey(JSON.stringify(given))
  const kept = key && earlier?.sealedProbes ? unsealProbes(earlier.sealedProbes, key) : undefined
  const found = key && !kept ? await threads.mine({ session: given, seed, tokenizer, encoding }) : undefined
  const inVersion1 = (): Session => finish(asVersion1(given), found?.drawn)

  const followsVersion1 = earlier && isVersion1(earlier)
  const mined = kept ?? (followsVersion1 ? found?.drawn : found?.probes)
  const session = followsVersion1 ? inVersion1() : finish(given, mined)
  const json = JSON.stringify(session)
  const hash = shortHash(json)
  const isClean = found?.holdsSecrets === false && plant === 0 && !followsVersion1
  if (hash === earlier?.hash) return { session, json, listed: earlier, key, isClean }

  const version1Hash = found || asVersion1(given) !== given ? shortHash(JSON.stringify(inVersion1())) : hash
  const listed = {
    ...{ id: session.id, hash, probes: session.probes?.length ?? 0 },
    givenHash: key ? shortHash(`${key.toString('hex')} ${plant}`) : hash,
    version1Hash: version1Hash === hash ? undefined : version1Hash,
    fullerCompactions: hasFullerCompactions(session) || undefined,
    sealedProbes: key && mined && sealProbes(mined, key),
  }
  return { session, json, listed, key, isClean }
}
