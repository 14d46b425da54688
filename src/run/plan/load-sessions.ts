import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parseSession } from '../../sessions/parse-session.js'
import { readSessions } from '../../sessions/read/read-sessions.js'
import type { Session } from '../../sessions/session.js'
import { InputError } from '../../support/errors.js'
import type { DataOptions } from '../options.js'

/** A session, and its file unless it was passed as an object. */
interface Source {
  session: Session
  file?: string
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
  for await (const { session } of loadSources(options)) yield await redacted(session, options)
}

/** The sessions as they are given, checked and limited. */
export async function* loadSources(options: DataOptions): AsyncGenerator<Source> {
  const ids = new Set<string>()
  for await (const source of givenSources(options)) {
    const { id } = source.session
    if (ids.has(id)) throw new InputError(`Two sessions have the id "${id}". Give each its own.`)
    ids.add(id)
    yield source
    if (ids.size === options.limit) return
  }
  if (ids.size === 0) throw new InputError('There is no session to run on.')
}

export async function redacted(session: Session, { redact }: DataOptions): Promise<Session> {
  return redact ? (await import('../../privacy/secrets.js')).redactSecrets(session) : session
}

async function* givenSources({ paths = [], sessions, onWarning: warn }: DataOptions): AsyncGenerator<Source> {
  let count = 0
  for (const session of sessions ?? []) yield { session: parseSession(session, `session ${++count}`) }
  if (paths.length > 0 || !sessions) yield* readSessions(paths.length > 0 ? paths : bundledDataset(), { warn })
}
