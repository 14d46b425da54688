// How earlier releases knew a session. Version 1 has only the hash of it with its probes, as that release read it.

import { KnownSecrets } from '../../privacy/known-secrets.js'
import { scanOutsideProse } from '../../privacy/scan-text.js'
import { hasReadableCompaction, type Probe, type Session, versionOf } from '../../sessions/session.js'
import { namedSessions } from '../../support/wording.js'

/** What a listed session records so that it can be set beside one of version 1. */
export interface Version1Marks {
  /** The `hash` that version 1 gave it, where that is another. */
  version1Hash?: string
  /** It says more of its compactions than version 1 could, so `recorded` has another context. */
  fullerCompactions?: boolean
}

interface Listed extends Version1Marks {
  id: string
  hash: string
  givenHash?: string
}

/** Begins the ids of the probes that the bundled dataset did not have in version 1. */
const ADDED_TO_THE_DATASET = 'set2-'

export function isVersion1({ givenHash }: Listed): boolean {
  return givenHash === undefined
}

/** The session as version 1 had it, and so as it hashed it. */
function asVersion1(session: Session): Session {
  const probes = session.probes?.filter(({ id }) => !id.startsWith(ADDED_TO_THE_DATASET))
  if (versionOf(session) === 1 && probes?.length === session.probes?.length) return session
  const compactions = session.compactions?.map(
    ({ kept: _kept, putBack: _putBack, unseenTokens: _unseen, ...rest }) => rest,
  )
  return { ...session, version: 1, ...(compactions && { compactions }), ...(probes && { probes }) }
}

/** A session as it was read, and what was mined from it. */
export interface MinedSession {
  session: Session
  mined?: Probe[]
}

/** As the earlier results had it. Version 1 asked all that the miner drew, however awkward, and no statement. */
export function asEarlierRead(today: MinedSession, earlier: Listed | undefined, drawn?: Probe[]): MinedSession {
  return earlier && isVersion1(earlier) ? { session: asVersion1(today.session), mined: drawn } : today
}

/** For a session whose probes give it this `hash`. `hashOf` gives that of another reading. */
export function version1Marks(
  { session, hash, drawn }: { session: Session; hash: string; drawn?: Probe[] },
  hashOf: (reading: MinedSession) => string,
): Version1Marks {
  const old = asVersion1(session)
  const version1Hash = drawn || old !== session ? hashOf({ session: old, mined: drawn }) : hash
  return {
    version1Hash: version1Hash === hash ? undefined : version1Hash,
    fullerCompactions: hasFullerCompactions(session) || undefined,
  }
}

/** For a session whose probes, and so its `hash`, are about to change. */
export function lastingMarks({ version1Hash, hash }: Listed): Version1Marks {
  return { version1Hash: version1Hash ?? hash }
}

/** Whether `recorded` has more in its context than version 1 could give it. */
export function hasFullerCompactions(session: Session): boolean {
  return hasReadableCompaction(session) && !!session.compactions?.some(({ kept, putBack }) => kept ?? putBack)
}

/** Whether both are the same data, where either is of version 1. */
export function isSameInVersion1(a: Listed, b: Listed): boolean {
  return (isVersion1(a) || isVersion1(b)) && (a.version1Hash ?? a.hash) === (b.version1Hash ?? b.hash)
}

/** The sessions whose real compactions the two sides read differently, and a note that names them. */
export function rereadCompactions(
  before: readonly Listed[],
  after: readonly Listed[],
): { ids: Set<string>; note?: string } {
  const earlier = new Map(before.map((one) => [one.id, one]))
  const reread = after.filter((one) => one.fullerCompactions !== earlier.get(one.id)?.fullerCompactions)
  const note = `At the real compactions, ${namedSessions(reread, 'is', 'are')} left out: only one side knew what the agent kept beside its summaries. Run the older side again to include them.`
  return { ids: new Set(reread.map(({ id }) => id)), note: reread.length > 0 ? note : undefined }
}

/** For sessions that have fuller compactions, and are measured as version 1 read them. */
export function measuredAsVersion1(sessions: readonly { id: string }[]): string {
  const sorted = sessions.toSorted((a, b) => a.id.localeCompare(b.id))
  return `What the agent kept beside its summaries can now be read, but ${namedSessions(sorted, 'is', 'are')} measured without it, as in the stored results. For true figures on "recorded", make a new run, or renew the baseline with "gate --update-baseline".`
}

// With `--redact`, earlier releases hashed a session and sealed its probes after masking it, by rules that read no
// prose. To know such a session again, it is masked as it was then. Today's redaction follows as for any other.

export interface RedactedFirstMark {
  /** Its hashes are of its text after redaction. */
  redactedFirst?: boolean
}

/** A run's manifest or a baseline as it was stored. Only those releases stored the setting. */
export function markRedactedFirst<T>(stored: T): T {
  const { settings, sessions } = (stored ?? {}) as { settings?: { redact?: unknown }; sessions?: unknown }
  if (settings?.redact !== true || !Array.isArray(sessions)) return stored
  return { ...stored, sessions: sessions.map((one) => ({ ...one, redactedFirst: true })) }
}

/** The sessions as the earlier results hashed them. `spool` holds them until all have been read. */
export async function* asEarlierHashed(
  sessions: AsyncIterable<Session>,
  earlier: readonly RedactedFirstMark[],
  newSpool: () => Iterable<Session> & { add(id: string, json: string): void },
): AsyncGenerator<Session> {
  if (!earlier.some(({ redactedFirst }) => redactedFirst)) return yield* sessions
  const [secrets, spool] = [new KnownSecrets(scanOutsideProse), newSpool()]
  for await (const session of sessions) {
    secrets.learn(session)
    spool.add(session.id, JSON.stringify(session))
  }
  for (const session of spool) {
    const probes = session.probes?.filter(({ answers }) => !answers.some((answer) => secrets.reveals(answer)))
    yield secrets.isEmpty ? session : secrets.maskAll({ ...session, ...(probes && { probes }) })
  }
}
