import { randomUUID } from 'node:crypto'
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Session } from '../sessions/session.js'
import { writing } from '../support/files.js'

export interface SpooledSession {
  id: string
  bytes: number
  json(): string
}

/** Closes a spool's file when the spool is garbage-collected, so that nobody has to close a plan. */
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
