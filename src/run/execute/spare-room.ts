import { randomBytes } from 'node:crypto'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { writing } from '../../support/write-file.js'

const BLOCK = 4096

/** Disk space that a run holds back, so that on a full disk the calls in flight can still be kept and counted. */
export class SpareRoom {
  private readonly file: string

  constructor(dir: string) {
    this.file = join(dir, '.bothways-spare')
  }

  hold(calls: number): void {
    // Zeros would take no room on a disk that compresses.
    writing(this.file, () => writeFileSync(this.file, randomBytes((calls + 2) * BLOCK)))
  }

  free(): void {
    rmSync(this.file, { force: true })
  }
}
