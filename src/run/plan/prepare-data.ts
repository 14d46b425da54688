import { pMapIterable } from 'p-map'
import { plantProbes } from '../../probes/plant/plant-probes.js'
import { checkSession } from '../../sessions/schema/check-session.js'
import type { Session } from '../../sessions/session.js'
import { hasReadableCompaction } from '../../sessions/session.js'
import { withDefaults } from '../../settings/settings.js'
import { isInShard, type Manifest } from '../../store/manifest.js'
import { sha256 } from '../../support/hash.js'
import type { BenchOptions, DataOptions } from '../options.js'
import { Threads } from '../threads/threads.js'
import { loadSessions, redacted } from './load-sessions.js'
import { SessionSpool } from './session-spool.js'

/** Sessions that have been read, checked, given their probes and hashed. Any number of runs can be planned on them. */
export interface PreparedData {
  /** Those of this shard. */
  sessions: SessionSpool
  listed: Manifest['sessions']
  anyRecorded: boolean
  threads: Threads
  /** Each is given once, and every run on the data logs them all. */
  warnings: Set<string>
  warn(message: string): void
}

export async function prepareData(options: BenchOptions): Promise<PreparedData> {
  const warnings = new Set<string>()
  const warn = (message: string): void => {
    if (!warnings.has(message)) options.onWarning?.(message)
    warnings.add(message)
  }
  const [sessions, threads] = [new SessionSpool(), new Threads(options.jobs)]
  const data: PreparedData = { sessions, listed: [], anyRecorded: false, threads, warnings, warn }
  for await (const session of prepareSessions({ ...options, onWarning: warn }, threads)) {
    const json = JSON.stringify(session)
    if (isInShard(data.listed.length, options.shard)) sessions.add(session.id, json)
    data.listed.push({ id: session.id, hash: sha256(json).slice(0, 16), probes: session.probes?.length ?? 0 })
    data.anyRecorded ||= hasReadableCompaction(session)
  }
  return data
}

/** The sessions with all the probes that need no model: their own, the sheet's, mined ones and planted ones. */
export function prepareSessions(options: DataOptions, threads = new Threads(options.jobs)): AsyncIterable<Session> {
  const { seed, plant, probes: sheet, tokenizer, encoding } = withDefaults(options)
  const addProbes = async (given: Session): Promise<Session> => {
    threads.expect(given)
    const mines = !sheet && !given.probes?.length
    const session = mines
      ? { ...given, probes: await threads.mine({ session: given, seed, tokenizer, encoding }) }
      : given
    return plant ? plantProbes(session, { count: plant, seed }) : session
  }
  return pMapIterable(withSheetProbes(options), addProbes, { concurrency: 4 * threads.count })
}

async function* withSheetProbes(options: DataOptions): AsyncGenerator<Session> {
  const { onWarning: warn = () => {} } = options
  const sheet =
    options.probes && (await (await import('../../probes/sheet/probe-sheet.js')).readProbeSheet(options.probes))
  for await (const { session: given, alone } of notingIfAlone(loadSessions({ ...options, redact: false }))) {
    let session = given
    if (sheet) {
      session = { ...given, probes: [...(given.probes ?? []), ...sheet.probesFor(given, { onlySession: alone, warn })] }
      checkSession(session, String(options.probes))
    }
    // After the sheet, whose answers may be secrets too.
    yield await redacted(session, options)
  }
  if (sheet && options.limit === undefined) sheet.assertAllUsed()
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
