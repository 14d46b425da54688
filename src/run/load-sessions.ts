import { randomUUID } from 'node:crypto'
import { closeSync, openSync, readdirSync, readSync, unlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseSession } from '../sessions/parse-session.js'
import { type ReadOptions, readSessions } from '../sessions/read/read-sessions.js'
import type { Session } from '../sessions/session.js'
import { InputError } from '../support/errors.js'
import { writing } from '../support/files.js'
import { packagePath } from '../support/this-package.js'
import type { DataOptions } from './options.js'

export interface SpooledSession {
  id: string
  bytes: number
  json(): string
}

/** A plan is a plain value that nobody has to close, so its file goes when it does. */
const unreachable = new FinalizationRegistry(closeSync)

/**
 * Holds checked sessions on disk until they run. All input is thus checked before any model is called, without
 * being in memory at once, and a transcript that grows meanwhile changes nothing.
 */
export class SessionSpool implements Iterable<Session> {
  entries: SpooledSession[] = []
  private readonly descriptor: number
  private size = 0

  constructor() {
    const file = join(tmpdir(), `bothways-${randomUUID()}`)
    this.descriptor = openSync(file, 'wx+', 0o600)
    // With no name, nothing private is left behind however the process ends.
    unlinkSync(file)
    unreachable.register(this, this.descriptor)
  }

  add(id: string, json: string): void {
    const [offset, bytes] = [this.size, Buffer.byteLength(json)]
    writing(`A temporary file in ${tmpdir()}`, () => writeFileSync(this.descriptor, json))
    this.size += bytes
    this.entries.push({ id, bytes, json: () => this.read(offset, bytes) })
  }

  keep(isWanted: (place: number) => boolean): void {
    this.entries = this.entries.filter((_, place) => isWanted(place))
  }

  /** So that no thread is left with a long session at the end. */
  largestFirst(): SpooledSession[] {
    return this.entries.toSorted((a, b) => b.bytes - a.bytes)
  }

  *[Symbol.iterator](): Generator<Session> {
    for (const { json } of this.entries) yield JSON.parse(json())
  }

  private read(offset: number, bytes: number): string {
    const buffer = Buffer.allocUnsafe(bytes)
    readSync(this.descriptor, buffer, 0, bytes, offset)
    return buffer.toString()
  }
}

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
