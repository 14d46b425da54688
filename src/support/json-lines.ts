import {
  closeSync,
  createReadStream,
  existsSync,
  fstatSync,
  openSync,
  readSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { createInterface } from 'node:readline'
import { InputError } from './errors.js'
import { WriteFailed, writing } from './files.js'
import { parseJson } from './json.js'

/** The values of an append-only file. A last line that a crash cut short is left out. */
export async function* readJsonLines<T>(file: string): AsyncGenerator<T> {
  if (!existsSync(file)) return
  const descriptor = openSync(file, 'r')
  const length = lengthOfWholeLines(descriptor)
  closeSync(descriptor)
  if (length === 0) return

  let number = 0
  const input = createReadStream(file, { end: length - 1 })
  try {
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      const value = parseJson(line)
      number++
      if (value === undefined)
        throw new InputError(`${file}: line ${number} is damaged. Restore the file, or run again into a new folder.`)
      yield value as T
    }
  } finally {
    input.destroy()
  }
}

/** Writes each value at once, so that killing the process loses none that it has reported. */
export class JsonLinesAppender {
  private descriptor: number
  private length: number

  constructor(private readonly file: string) {
    // It quotes sessions unmasked, and its folder may be one that others can read.
    this.descriptor = writing(file, () => openSync(file, 'a+', 0o600))
    this.length = lengthOfWholeLines(this.descriptor)
    this.dropTornLine()
  }

  /** After a `WriteFailed`, none of the values is in the file. */
  append(values: readonly unknown[]): void {
    // Newer versions of readline end a line at these two separators as well.
    const lines = values.map((value) => `${JSON.stringify(value)}\n`).join('')
    if (lines) this.write(lines.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029'))
  }

  close(): void {
    closeSync(this.descriptor)
    // The number will be another file's.
    this.descriptor = -1
  }

  private write(text: string): void {
    try {
      writeFileSync(this.descriptor, text)
      this.length += Buffer.byteLength(text)
    } catch (error) {
      this.dropTornLine()
      throw new WriteFailed(this.file, error)
    }
  }

  /** What a crash or a failed write left of a line would spoil the next. Windows cuts no file that is open for appending. */
  private dropTornLine(): void {
    if (fstatSync(this.descriptor).size > this.length) truncateSync(this.file, this.length)
  }
}

function lengthOfWholeLines(descriptor: number): number {
  const chunk = Buffer.alloc(1 << 16)
  for (let end = fstatSync(descriptor).size; end > 0; end -= chunk.length) {
    const start = Math.max(0, end - chunk.length)
    const lastBreak = chunk.subarray(0, readSync(descriptor, chunk, 0, end - start, start)).lastIndexOf('\n')
    if (lastBreak >= 0) return start + lastBreak + 1
  }
  return 0
}
