import { createReadStream } from 'node:fs'
import { InputError, messageOf } from '../../support/errors.js'
import { BLOCK_BYTES, type Block, NEWLINE, readDocument } from './json-document.js'
import { type DamagedLine, isJsonLines, readLines } from './json-lines.js'
import type { JsonValue } from './json-splitter.js'

/** Reads a file once, since it may be a pipe. Only JSON Lines can have a damaged line: other damage throws. */
export async function* readJsonValues(file: string): AsyncGenerator<JsonValue | DamagedLine> {
  const rest = readBlocks(file)
  const first = (await rest.next()).value as Block
  async function* blocks(): AsyncGenerator<Block> {
    yield first
    yield* rest
  }
  try {
    yield* isJsonLines(first) ? readLines(blocks(), file) : readDocument(blocks(), file)
  } finally {
    await rest.return(undefined)
  }
}

/** Blocks end at a line break, but for the last and those inside a line that is longer than a block. */
async function* readBlocks(file: string): AsyncGenerator<Block> {
  let chunks: Buffer[] = []
  let held = 0
  let isWholeFile = true
  try {
    for await (const chunk of createReadStream(file, { highWaterMark: 2 ** 20 })) {
      chunks.push(chunk)
      held += chunk.length
      if (held < BLOCK_BYTES) continue
      const bytes = Buffer.concat(chunks)
      const end = bytes.lastIndexOf(NEWLINE) + 1 || bytes.length
      chunks = [bytes.subarray(end)]
      held -= end
      isWholeFile = false
      yield { bytes: bytes.subarray(0, end), isWholeFile }
    }
  } catch (error) {
    throw new InputError(`${file}: cannot be read (${messageOf(error)}). Check the path and its permissions.`)
  }
  yield { bytes: Buffer.concat(chunks), isWholeFile }
}
