import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { InputError, messageOf } from '../support/errors.js'
import { makePrivateFolder, writeWholeFile, writing } from '../support/files.js'
import { JsonLinesAppender, readJsonLines } from '../support/json-lines.js'
import type { Call, Prompt } from './call.js'

/** Written before a batch is created, and again once its id is known. */
export interface BatchRecord {
  /** Ours. It begins each request's `custom_id`, which is the only way to know the batch again without its id. */
  name: string
  spec: string
  intendedAt: number
  calls: Call[]
  id?: string
}

export interface SpooledCall {
  spec: string
  call: Call
  prompt: Prompt
}

/** The files that let batches outlive the process, and deferred prompts stay out of memory. */
export class BatchFolder {
  readonly #folder: string
  readonly #spool: string
  #appender: JsonLinesAppender | undefined

  constructor(runDir: string) {
    this.#folder = join(runDir, '.bothways-batches')
    this.#spool = join(this.#folder, 'spool.jsonl')
  }

  spool(entry: SpooledCall): void {
    if (!this.#appender) {
      writing(this.#folder, () => makePrivateFolder(this.#folder))
      rmSync(this.#spool, { force: true })
      this.#appender = new JsonLinesAppender(this.#spool)
    }
    this.#appender.append([entry])
  }

  spooled(): AsyncGenerator<SpooledCall> {
    return readJsonLines(this.#spool)
  }

  /** Drops the spool, and the folder too unless a batch is still to be collected. */
  tidy(): void {
    this.#appender?.close()
    this.#appender = undefined
    rmSync(this.#recordFiles().length > 0 ? this.#spool : this.#folder, { recursive: true, force: true })
  }

  records(): BatchRecord[] {
    return this.#recordFiles().map((path) => {
      try {
        return JSON.parse(readFileSync(path, 'utf8'))
      } catch (error) {
        throw new InputError(`${path} is damaged (${messageOf(error)}). Delete it to send that batch's calls again.`)
      }
    })
  }

  pathOf({ name }: BatchRecord): string {
    return join(this.#folder, `${name}.json`)
  }

  save(record: BatchRecord): void {
    writeWholeFile(this.pathOf(record), JSON.stringify(record), { flush: true })
  }

  remove(record: BatchRecord): void {
    rmSync(this.pathOf(record), { force: true })
    rmSync(this.#chargedPath(record), { force: true })
  }

  /** The keys whose cost has been reported, so that a download that begins again counts none twice. */
  charged(record: BatchRecord): Set<string> {
    const path = this.#chargedPath(record)
    return new Set(existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [])
  }

  markCharged(record: BatchRecord, key: string): void {
    const path = this.#chargedPath(record)
    // A line that a full disk cut short must not swallow this one.
    writing(path, () => appendFileSync(path, `\n${key}\n`))
  }

  #chargedPath({ name }: BatchRecord): string {
    return join(this.#folder, `${name}.charged`)
  }

  #recordFiles(): string[] {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : []
    return names.filter((name) => name.endsWith('.json')).map((name) => join(this.#folder, name))
  }
}
