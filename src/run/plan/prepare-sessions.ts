import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { mineProbes } from '../../probes/mine/mine-probes.js'
import { plantProbes } from '../../probes/plant/plant-probes.js'
import { parseSession } from '../../sessions/parse-session.js'
import { readSessions } from '../../sessions/read/read-sessions.js'
import { checkSession } from '../../sessions/schema/check-session.js'
import type { Session } from '../../sessions/session.js'
import { InputError } from '../../support/errors.js'
import { rememberCounts } from '../../tokens/remember-counts.js'
import type { CountTokens } from '../../tokens/tokenizer.js'
import { DEFAULTS } from '../defaults.js'
import type { DataOptions } from '../options.js'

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
export async function* prepareSessions(options: DataOptions, count: CountTokens): AsyncGenerator<Session> {
  const { seed = DEFAULTS.seed, plant, onWarning: warn = () => {} } = options
  const sheet =
    options.probes && (await (await import('../../probes/sheet/probe-sheet.js')).readProbeSheet(options.probes))
  for await (const { session: given, alone } of notingIfAlone(loadSessions({ ...options, redact: false }))) {
    let session = given
    if (sheet) {
      session = { ...given, probes: [...(given.probes ?? []), ...sheet.probesFor(given, { onlySession: alone, warn })] }
      checkSession(session, String(options.probes))
    }
    // After the sheet, whose answers may be secrets too.
    session = await redacted(session, options)
    if (!sheet && !session.probes?.length) {
      session = { ...session, probes: mineProbes(session, { seed, countTokens: rememberCounts(count) }) }
    }
    yield plant ? plantProbes(session, { count: plant, seed }) : session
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
