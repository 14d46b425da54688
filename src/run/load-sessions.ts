import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { parseSession } from '../sessions/parse-session.js'
import { type ReadOptions, readSessions } from '../sessions/read/read-sessions.js'
import type { Session } from '../sessions/session.js'
import { InputError } from '../support/errors.js'
import { packagePath } from '../support/this-package.js'
import type { DataOptions } from './options.js'

/** A session, and its file unless it was passed as an object. */
interface Source {
  session: Session
  file?: string
}

export type LoadOptions = DataOptions & Pick<ReadOptions, 'onDamage'>

export function bundledDataset(): string[] {
  const folder = packagePath('datasets')
  return readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => join(folder, name))
}

/** The sessions as they are given, checked and limited. */
export async function* loadSources(options: LoadOptions): AsyncGenerator<Source> {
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

async function* givenSources(options: LoadOptions): AsyncGenerator<Source> {
  const { paths = [], sessions, exclude, onWarning: warn, onDamage } = options
  let count = 0
  for (const session of sessions ?? []) yield { session: parseSession(session, `session ${++count}`) }
  if (paths.length > 0 || !sessions)
    yield* readSessions(paths.length > 0 ? paths : bundledDataset(), { exclude, warn, onDamage })
}
