import { existsSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { folderOf, type ModelSettings } from '../settings/model-settings.js'
import { unique } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { fieldsOf } from '../support/fields.js'
import { readText, writeWholeFile, writing } from '../support/files.js'
import { parseJson } from '../support/json.js'
import {
  CallFailed,
  type ModelRequest,
  type ModelRole,
  NO_USAGE,
  type Reply,
  requestHash,
  type Usage,
} from './model.js'
import { splitSpec } from './providers/endpoint.js'

const VERSION = 1

interface RecordedReply extends Pick<Reply, 'text' | 'cut' | 'batched'> {
  version: number
  /** A SPEC, or any name that the user has given in place of a `files:` one. */
  model: string
  /** Those that shape a reply, where the user set any. */
  settings?: Pick<ModelSettings, 'temperature' | 'effort' | 'thinkingTokens'>
  role: ModelRole
  /** Its hash. */
  request: string
  repeat: number
  usage?: Usage
}

/** Who is asked. */
export type Respondent = Pick<RecordedReply, 'model' | 'role'> & { settings?: ModelSettings }

/** Replies in one JSON Lines file, which can be committed. It is the first layer of the reply cache. */
export class Recording {
  readonly #lines: Map<string, RecordedReply>
  readonly #added = new Map<string, RecordedReply>()

  constructor(readonly file: string) {
    this.#lines = readLines(file)
  }

  /** The models that have replies in a role. */
  models(role: ModelRole): string[] {
    return unique([...this.#lines.values()].flatMap((line) => (line.role === role ? line.model : [])))
  }

  /** The most repeats that any request has. */
  repeats(): number {
    return [...this.#lines.values()].reduce((most, { repeat }) => Math.max(most, repeat), 1)
  }

  /** The name under which a model is replayed. A folder stands for whoever answered through one, if that was one model. */
  nameFor(spec: string, role: ModelRole): string {
    const [only, another] = this.models(role).filter((name) => !splitSpec(name))
    return folderOf(spec) && only && !another ? only : spec
  }

  find(respondent: Respondent, request: ModelRequest): Reply | undefined {
    const line = this.#lines.get(keyOf(placeOf(respondent, request)))
    return line && { text: line.text, usage: line.usage ?? NO_USAGE, cut: line.cut, batched: line.batched }
  }

  /** For a model that is nothing but a recording. Its settings are those of its first line. */
  replies(model: string, role: ModelRole): (request: ModelRequest) => Reply {
    const { settings } = [...this.#lines.values()].find((line) => line.model === model && line.role === role) ?? {}
    return (request) => {
      const reply = this.find({ model, role, settings }, request)
      if (reply) return reply
      const cure = 'Give the data and flags that it was made with, or add to it with --summarizer SPEC.'
      throw new CallFailed('cache-miss', `${this.file} has no reply by ${model} for this request. ${cure}`)
    }
  }

  add(respondent: Respondent, request: ModelRequest, { text, cut, batched, usage, isFile }: Reply): void {
    const line = { ...placeOf(respondent, request), cut, batched, usage: isFile ? undefined : usage, text }
    this.#added.set(keyOf(line), line)
  }

  /** Takes back a reply that turned out to be of no use. */
  withdraw(respondent: Respondent, request: ModelRequest): void {
    this.#added.delete(keyOf(placeOf(respondent, request)))
  }

  /** The file is read again, since another run may have added to it. */
  save(): void {
    if (this.#added.size === 0) return
    const all = [...new Map([...this.#added, ...readLines(this.file)])].sort(([a], [b]) => (a < b ? -1 : 1))
    writing(this.file, () => mkdirSync(dirname(this.file), { recursive: true }))
    writeWholeFile(this.file, all.map(([, line]) => `${JSON.stringify(line)}\n`).join(''), { flush: true })
    this.#added.clear()
  }
}

function placeOf({ model, role, settings = {} }: Respondent, request: ModelRequest): Omit<RecordedReply, 'text'> {
  const { temperature, effort, thinkingTokens } = settings
  const isShaped = (temperature ?? effort ?? thinkingTokens) !== undefined
  const shaping = isShaped ? { temperature, effort, thinkingTokens } : undefined
  return { version: VERSION, model, settings: shaping, role, request: requestHash(request), repeat: request.repeat }
}

function keyOf({ role, model, settings, request }: Omit<RecordedReply, 'text'>): string {
  return JSON.stringify([role, model, settings, request])
}

function readLines(file: string): Map<string, RecordedReply> {
  const texts = existsSync(file) ? readText(file, 'the recording').split('\n') : []
  const lines = texts.flatMap((text, index) => (text.trim() ? parseLine(text, `${file}, line ${index + 1}`) : []))
  return new Map(lines.map((line) => [keyOf(line), line]))
}

function parseLine(text: string, place: string): RecordedReply {
  const line: Partial<RecordedReply> = fieldsOf(parseJson(text))
  if (Number(line.version) > VERSION) {
    throw new InputError(`${place} has format version ${line.version}, which is newer than this bothways. Upgrade it.`)
  }
  if ([line.model, line.role, line.request, line.text].every((field) => field && typeof field === 'string')) {
    return line as RecordedReply
  }
  throw new InputError(`${place} is not a recorded reply. Mend or delete the line, or give --recording another file.`)
}
