import { pMapIterable } from 'p-map'
import { KnownSecrets } from '../privacy/known-secrets.js'
import { describeRedacted, redactSession, withoutSecrets } from '../privacy/redact.js'
import { sealProbes } from '../probes/sealed-probes.js'
import { checkSession } from '../sessions/check-session.js'
import { type Damage, withDamage } from '../sessions/read/damage.js'
import { hasReadableCompaction, type Session } from '../sessions/session.js'
import { SharedHistory } from '../sessions/shared-history.js'
import { withDefaults } from '../settings/settings.js'
import type { ListedSession } from '../store/listed-sessions.js'
import { isInShard, type Manifest } from '../store/manifest.js'
import { asEarlierHashed, hasFullerCompactions, isVersion1, measuredAsVersion1 } from '../store/migrations/sessions.js'
import { groupBy } from '../support/collections.js'
import { addProbes, type ProbedSession, relisted } from './add-probes.js'
import { Threads } from './execute/threads.js'
import { type LoadOptions, loadSources } from './load-sessions.js'
import type { BenchOptions } from './options.js'
import { runToResume } from './run-to-resume.js'
import { SessionSpool } from './session-spool.js'

/** Sessions that have been read, checked, given their probes and hashed. Any number of runs can be planned on them. */
export interface PreparedData extends Pick<Manifest, 'skipped' | 'sharedHistory' | 'redacted'> {
  /** Only this shard's sessions, where `listed` has all. */
  sessions: SessionSpool
  listed: Manifest['sessions']
  /** By session id, the key that encrypts its mined probes in the manifest. */
  sealingKeys: Map<string, Uint8Array>
  anyRealCompaction: boolean
  /** Found in all the sessions, other shards' included. */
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
    anyRealCompaction: false,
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
  const freshlyMined = new Set<string>()
  for await (const probed of probedSessions({ ...options, onWarning: warn, onDamage }, threads)) {
    const { session, json, listed, key } = probed
    shared.add(session)
    sessions.add(session.id, json)
    data.listed.push(listed)
    if (key) data.sealingKeys.set(session.id, key)
    if (probed.isFresh) freshlyMined.add(session.id)
    data.secrets.add(probed.findings)
    data.anyRealCompaction ||= hasReadableCompaction(session)
  }
  const groups = shared.groups()
  if (groups.length > 0) data.sharedHistory = groups
  // Only now, since the last session may show that a word in the first is a password.
  if (!data.secrets.isEmpty) takeOutSecrets(data, freshlyMined, withDefaults(options).redact)
  data.sessions.keep((place) => isInShard(place, options.shard))
  return data
}

/** No probe is mined on a secret, and with `redact` no text keeps one. Both come after a session was hashed as given. */
function takeOutSecrets(data: PreparedData, freshlyMined: ReadonlySet<string>, redact: boolean): void {
  const { secrets, warnings } = data
  const [given, sessions] = [data.sessions.entries, new SessionSpool()]
  const redacted = { values: secrets.count, probes: 0 }
  data.listed = data.listed.map((listed, place) => {
    const json = given[place]?.json() ?? ''
    let session: Session = JSON.parse(json)
    let { sealedProbes } = listed
    const key = data.sealingKeys.get(listed.id)
    if (key && freshlyMined.has(listed.id)) {
      const had = groupBy(session.probes ?? [], ({ origin }) => origin === 'mined')
      const mined = withoutSecrets(had.get(true) ?? [], secrets)
      session.probes = [...mined, ...(had.get(false) ?? [])]
      sealedProbes = sealProbes(mined, key)
    }
    if (redact) {
      const result = redactSession(session, secrets)
      session = result.session
      redacted.probes += result.probesTouched
    }
    const changed = relisted({ ...listed, sealedProbes }, session)
    sessions.add(listed.id, changed.json)
    return changed.json === json ? listed : changed.listed
  })
  data.sessions = sessions
  if (!redact) return
  // They go into the run's log, and may quote a probe.
  const masked = [...warnings].map((warning) => secrets.mask(warning))
  warnings.clear()
  for (const warning of masked) warnings.add(warning)
  data.redacted = redacted
  data.warn(describeRedacted(redacted))
}

/** The sessions with all the probes that need no model: their own, the sheet's, mined ones and planted ones. */
export async function* prepareSessions(options: LoadOptions): AsyncGenerator<Session> {
  yield* (await prepareData(options)).sessions
}

async function* probedSessions(options: BenchOptions & LoadOptions, threads: Threads): AsyncGenerator<ProbedSession> {
  const earlierSessions = options.earlierSessions ?? runToResume(options)?.sessions ?? []
  const earlier = new Map(earlierSessions.map((one) => [one.id, one]))
  const measuredTheOldWay: ListedSession[] = []
  const probe = async (given: Session): Promise<ProbedSession> => {
    threads.expect(given)
    const probed = await addProbes(given, earlier.get(given.id), options, threads)
    if (hasFullerCompactions(given) && isVersion1(probed.listed)) measuredTheOldWay.push(probed.listed)
    return probed
  }
  const sessions = asEarlierHashed(withSheetProbes(options), earlierSessions, () => new SessionSpool())
  yield* pMapIterable(sessions, probe, { concurrency: 4 * threads.count })
  if (measuredTheOldWay.length > 0) options.onWarning?.(measuredAsVersion1(measuredTheOldWay))
}

async function* withSheetProbes(options: LoadOptions): AsyncGenerator<Session> {
  const { onWarning: warn = () => {} } = options
  const sheet = options.probes && (await (await import('../probes/probe-sheet.js')).readProbeSheet(options.probes))
  for await (const { session: given, alone } of notingIfAlone(loadSources(options))) {
    let session = given
    if (sheet) {
      session = { ...given, probes: [...(given.probes ?? []), ...sheet.probesFor(given, { onlySession: alone, warn })] }
      checkSession(session, String(options.probes))
    }
    yield session
  }
  if (sheet && options.limit === undefined && !options.exclude?.length) sheet.assertAllUsed()
}

/** Holds each session back until the next, to say whether it is the only one: a sheet's rows then need not name it. */
async function* notingIfAlone(
  sources: AsyncIterable<{ session: Session }>,
): AsyncGenerator<{ session: Session; alone: boolean }> {
  let held: Session | undefined
  let count = 0
  for await (const { session } of sources) {
    if (held) yield { session: held, alone: false }
    held = session
    count++
  }
  if (held) yield { session: held, alone: count === 1 }
}
