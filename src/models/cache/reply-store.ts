import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import type { Reply } from '../model.js'
import { makePrivateFolder } from './private-folder.js'

const VERSION = 1

interface Entry {
  version: number
  key: string
  writer?: string
  reply: Reply
}

/** A file for each reply, put in place whole, so that processes can share the folder with no lock. */
export class ReplyStore {
  readonly #folder: string
  readonly #writer: string | undefined

  /** With `hideOwn`, it serves only what another process wrote. */
  constructor(folder: string, { hideOwn = false } = {}) {
    this.#folder = folder
    this.#writer = hideOwn ? randomUUID() : undefined
  }

  // The files are so small that a trip through the thread pool would cost more than the reading.
  read(key: string): Reply | undefined {
    const path = this.#pathOf(key)
    if (!existsSync(path)) return undefined
    try {
      const entry: Entry = JSON.parse(readFileSync(path, 'utf8'))
      if (entry.version !== VERSION || entry.key !== key || !isWhole(entry.reply)) return undefined
      return this.#writer && entry.writer === this.#writer ? undefined : entry.reply
    } catch {
      return undefined
    }
  }

  write(key: string, reply: Reply): void {
    const path = this.#pathOf(key)
    makePrivateFolder(this.#folder)
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    const entry: Entry = { version: VERSION, key, writer: this.#writer, reply }
    // An entry that a power cut tears is only a miss, so it is not worth a wait for the disk.
    writeFileAtomic.sync(path, JSON.stringify(entry), { fsync: false })
  }

  #pathOf(key: string): string {
    return join(this.#folder, key.slice(0, 2), `${key}.json`)
  }
}

function isWhole({ text, usage }: Reply): boolean {
  const counts = [usage.input, usage.cacheRead, usage.cacheWrite, usage.output]
  return typeof text === 'string' && text !== '' && counts.every(Number.isFinite)
}
