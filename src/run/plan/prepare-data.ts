import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { pMapIterable } from 'p-map'
import { plantProbes } from '../../probes/plant/plant-probes.js'
import { parseSession } from '../../sessions/parse-session.js'
import { readSessions } from '../../sessions/read/read-sessions.js'
import { checkSession } from '../../sessions/schema/check-session.js'
import type { Session } from '../../sessions/session.js'
import { hasReadableCompaction } from '../../sessions/session.js'
import { withDefaults } from '../../settings/settings.js'
import { isInShard, type Manifest } from '../../store/manifest.js'
import { InputError } from '../../support/errors.js'
import { sha256 } from '../../support/hash.js'
import type { BenchOptions, DataOptions } from '../options.js'
import { Threads } from '../threads/threads.js'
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

export function bundledDataset(): string[] {
  const folder = fileURLToPath(new URL('../../../datasets/', import.meta.url))
  return readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => join(folder, name))
}

/** The sessions as they are given, checked, limited and, if asked, redacted. */
export async function* loadSessions(options: DataOptions): AsyncGenerator<Session> {
  let count = 0
  for await (const session of givenSessions(options)) {
    yield await redacted(session, options)
    if (++count === options.limit) return
  }
  if (count === 0) throw new InputError('There is no session to run on.')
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

async function redacted(session: Session, { redact }: DataOptions): Promise<Session> {
  return redact ? (await import('../../privacy/secrets.js')).redactSecrets(session) : session
}

async function* givenSessions({ paths = [], sessions, onWarning: warn }: DataOptions): AsyncGenerator<Session> {
  const ids = new Set<string>()
  const once = (session: Session): Session => {
    if (ids.has(session.id)) throw new InputError(`Two sessions have the id "${session.id}". Give each its own.`)
    ids.add(session.id)
    return session
  }
  for (const session of sessions ?? []) yield once(parseSession(session, `session ${ids.size + 1}`))
  if (paths.length === 0 && sessions) return
  for await (const { session } of readSessions(paths.length > 0 ? paths : bundledDataset(), { warn }))
    yield once(session)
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
