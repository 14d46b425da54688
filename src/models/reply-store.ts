import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { makeOwnFolder, makePrivateFolder, writeWholeFile, writing } from '../support/files.js'
import { answerIn } from './answer-text.js'
import type { Reply } from './model.js'

const VERSION = 1
/** What version 0.1.0 made of content that came as a list, and stored as the reply. */
const GARBLED = '[object Object]'
const QUOTED = /([`"'])\[object Object\]\1/g

interface StoredReply {
  version: number
  key: string
  writer?: string
  /** The model itself wrote the words that otherwise mark a garbled reply. */
  verbatim?: true
  reply: Reply
}

/** A file for each reply, put in place whole, so that processes can share the folder with no lock. */
export class ReplyStore {
  readonly #folder: string
  readonly #writer: string | undefined
  #hasWritten = false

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
      const entry: StoredReply = JSON.parse(readFileSync(path, 'utf8'))
      if (entry.version !== VERSION || entry.key !== key || !isWhole(entry.reply)) return undefined
      if (!entry.verbatim && entry.reply.text.replace(QUOTED, '').includes(GARBLED)) return undefined
      if (this.#writer && entry.writer === this.#writer) return undefined
      // Earlier releases stored scratch text and tool calls with the answer.
      const text = answerIn(entry.reply.text, { reasoned: true, cut: entry.reply.cut })
      return text ? { ...entry.reply, text } : undefined
    } catch {
      return undefined
    }
  }

  /** Says whether the reply is one that may be served again. */
  write(key: string, reply: Reply): boolean {
    if (reply.text.replaceAll(GARBLED, '').trim() === '') return false
    const path = this.#pathOf(key)
    writing(path, () => {
      // The folder may be deleted while a run goes on, and is then made again.
      if (!this.#hasWritten || !existsSync(this.#folder)) makePrivateFolder(this.#folder)
      if (!existsSync(dirname(path))) makeOwnFolder(dirname(path))
      this.#hasWritten = true
    })
    const entry: StoredReply = { version: VERSION, key, writer: this.#writer, reply }
    if (reply.text.includes(GARBLED)) entry.verbatim = true
    // An entry that a power cut tears is only a miss, so it is not worth a wait for the disk.
    writeWholeFile(path, JSON.stringify(entry))
    return true
  }

  #pathOf(key: string): string {
    return join(this.#folder, key.slice(0, 2), `${key}.json`)
  }
}

function isWhole({ text, usage }: Reply): boolean {
  const counts = [usage.input, usage.cacheRead, usage.cacheWrite, usage.output]
  return typeof text === 'string' && text !== '' && counts.every(Number.isFinite)
}
