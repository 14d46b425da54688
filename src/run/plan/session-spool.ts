import { randomUUID } from 'node:crypto'
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Session } from '../../sessions/session.js'

/**
 * Holds checked sessions on disk until they run. All input is thus checked before any model is called, without
 * being in memory at once, and a transcript that grows meanwhile changes nothing.
 */
export class SessionSpool implements Iterable<Session> {
  private readonly descriptor: number
  private readonly lengths: number[] = []

  constructor() {
    const file = join(tmpdir(), `bothways-${randomUUID()}`)
    this.descriptor = openSync(file, 'wx+', 0o600)
    // With no name, nothing private is left behind however the process ends.
    unlinkSync(file)
  }

  add(json: string): void {
    const bytes = Buffer.from(json)
    writeFileSync(this.descriptor, bytes)
    this.lengths.push(bytes.length)
  }

  *[Symbol.iterator](): Generator<Session> {
    let offset = 0
    for (const length of this.lengths) {
      const bytes = Buffer.allocUnsafe(length)
      readSync(this.descriptor, bytes, 0, length, offset)
      offset += length
      yield JSON.parse(bytes.toString())
    }
  }

  close(): void {
    closeSync(this.descriptor)
  }
}
