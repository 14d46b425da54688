import { pMapIterable } from 'p-map'
import { KnownSecrets } from '../privacy/known-secrets.js'
import { checkSession } from '../sessions/check-session.js'
import { type Damage, withDamage } from '../sessions/read/damage.js'
import type { Session } from '../sessions/session.js'
import { hasReadableCompaction } from '../sessions/session.js'
import { SharedHistory } from '../sessions/shared-history.js'
import type { ListedSession } from '../store/listed-sessions.js'
import { isInShard, type Manifest } from '../store/manifest.js'
import { hasFullerCompactions, isVersion1, measuredAsVersion1 } from '../store/migrations/version-1.js'
import { addProbes, type ProbedSession } from './add-probes.js'
import { Threads } from './execute/threads.js'
import { type LoadOptions, loadSessions, redacted, SessionSpool } from './load-sessions.js'
import type { BenchOptions } from './options.js'
import { runToResume } from './run-to-resume.js'

/** Sessions that have been read, checked, given their probes and hashed. Any number of runs can be planned on them. */
export interface PreparedData extends Pick<Manifest, 'skipped' | 'sharedHistory'> {
  /** Those of this shard. */
  sessions: SessionSpool
  listed: Manifest['sessions']
  /** By id, for the sessions whose probes are mined. */
  sealingKeys: Map<string, Uint8Array>
  anyRecorded: boolean
  /** Of every shard. */
  secrets: KnownSecrets
  threads: Threads
  /** Each is given once, and every run on the data logs them all. */
  warnings: Set<string>
  warn(message: string): void
}

export async function prepareData(options: BenchOptions & LoadOptions): Promise<PreparedData> {
  const warnings = new Set<string>()
  const warn = (message: string): void => {
    if (!warnings.has(message)) options.onWarning?.(message)
    warnings.add(message)
  }
  const [sessions, threads] = [new SessionSpool(), new Threads(options.jobs)]
  const data: PreparedData = {
    sessions,
    listed: [],
    sealingKeys: new Map(),
    anyRecorded: false,
    secrets: new KnownSecrets(),
    threads,
    warnings,
    warn,
  }
  const onDamage = (damage: Damage): void => {
    data.skipped = withDamage(data.skipped, damage)
    options.onDamage?.(damage)
  }
  const shared = new SharedHistory()
  for await (const { session, json, listed, key, isClean } of probedSessions(
    { ...options, onWarning: warn, onDamage },
    threads,
  )) {
    shared.add(session)
    if (isInShard(data.listed.length, options.shard)) sessions.add(session.id, json)
    data.listed.push(listed)
    if (key) data.sealingKeys.set(session.id, key)
    data.secrets.learn(isClean ? session.probes : session)
    data.anyRecorded ||= hasReadableCompaction(session)
  }
  const groups = shared.groups()
  if (groups.length > 0) data.sharedHistory = groups
  return data
}

/** The sessions with all the probes that need no model: their own, the sheet's, mined ones and planted ones. */
export async function* prepareSessions(options: LoadOptions): AsyncGenerator<Session> {
  for await (const { session } of probedSessions(options, new Threads(options.jobs))) yield session
}

async function* probedSessions(options: BenchOptions & LoadOptions, threads: Threads): AsyncGenerator<ProbedSession> {
  const earlier = new Map((options.earlierSessions ?? runToResume(options)?.sessions)?.map((one) => [one.id, one]))
  const fuller: ListedSession[] = []
  const probe = async (given: Session): Promise<ProbedSession> => {
    threads.expect(given)
    const probed = await addProbes(given, earlier.get(given.id), options, threads)
    if (hasFullerCompactions(given) && isVersion1(probed.listed)) fuller.push(probed.listed)
    return probed
  }
  // Redacted after the sheet, whose answers may be secrets too.
  yield* pMapIterable(redacted(withSheetProbes(options), options), probe, { concurrency: 4 * threads.count })
  if (fuller.length > 0) options.onWarning?.(measuredAsVersion1(fuller))
}

async function* withSheetProbes(options: LoadOptions): AsyncGenerator<Session> {
  const { onWarning: warn = () => {} } = options
  const sheet = options.probes && (await (await import('../probes/probe-sheet.js')).readProbeSheet(options.probes))
  for await (const { session: given, alone } of notingIfAlone(loadSessions({ ...options, redact: false }))) {
    let session = given
    if (sheet) {
      session = { ...given, probes: [...(given.probes ?? []), ...sheet.probesFor(given, { onlySession: alone, warn })] }
      checkSession(session, String(options.probes))
    }
    yield session
  }
  if (sheet && options.limit === undefined && !options.exclude?.length) sheet.assertAllUsed()
}

async function* notingIfAlone(sessions: AsyncIterable<Session>): AsyncGenerator<{ session: Session; alone: boolean }> {
  let held: Session | undefined
  let count = 0
  for await (const session of sessions) {
    if (held) yield { session: held, alone: false }
    held = session
    count++
  }
  if (held) yield { session: held, alone: count === 1 }
}
