// With `--redact`, earlier releases hashed a session and sealed its probes after masking it, by rules that read no
// prose. To know such a session again, it is masked as it was then. Today's redaction follows as for any other.
import { KnownSecrets } from '../../privacy/known-secrets.js'
import { scanOutsideProse } from '../../privacy/scan-text.js'
import type { Session } from '../../sessions/session.js'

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
