import { isAscii, isUtf8 } from 'node:buffer'
import { createReadStream } from 'node:fs'
import { InputError, messageOf } from '../../support/errors.js'
import { nestsDeeperThan, parseJson } from '../../support/fields.js'
import { LIMITS, sessionTooLarge } from '../check-session.js'
import {
  BLOCK_BYTES,
  type FileBlock,
  type JsonValue,
  NEWLINE,
  piecesOf,
  readDocument,
  TOO_DEEP,
} from './json-document.js'

/** A line of JSON Lines that cannot be parsed. */
export interface DamagedLine {
  line: number
  /** What is wrong, to follow "line 7". */
  fault: string
  /** The refusal, for a file in which no line may be lost. */
  error: InputError
  /** Whole objects before and after the damage. The last may be only the inside of a record that was cut. */
  intact: unknown[]
}

interface Line {
  bytes: Buffer
  line: number
  bytesRead: number
}

const [OPEN, CLOSE, QUOTE, BACKSLASH] = Buffer.from('{}"\\')
/** Enough to get past the damage at the start of a file. */
const LINES_TO_TELL = 200
const [OPENS, CLOSES] = [/[[{]\s*$/, /\n\s*[\]}][\s\]}]*$/]
const decoder = new TextDecoder()

/** In a document, an object that fills a line is never the first line or the last, nor the neighbour of another. */
function isJsonLines({ bytes, isWholeFile }: FileBlock): boolean {
  const [first = bytes] = piecesOf(bytes)
  // One line alone is a document, and is parsed only once.
  if (!hasText(bytes.subarray(first.length))) return false
  // A document that lacks a comma is still one, and is refused as such.
  if (isWholeFile && OPENS.test(String(first.subarray(-9))) && CLOSES.test(String(bytes.subarray(-99)))) return false
  let [followsObject, seen] = [true, 0]
  for (const line of piecesOf(bytes)) {
    if (++seen > LINES_TO_TELL) return false
    if (!hasText(line)) continue
    const isObject = wholeObjectOf(line) !== undefined
    if (isObject && followsObject) return true
    followsObject = isObject
  }
  return followsObject && isWholeFile
}

/** Reads line by line, so that damage costs only its own line. */
async function* readLines(blocks: AsyncIterable<FileBlock>, file: string): AsyncGenerator<JsonValue | DamagedLine> {
  let unparsed: Line[] = []
  for await (const next of linesOf(blocks, file)) {
    const value = wholeObjectOf(next.bytes)
    if (value === undefined) {
      if (unparsed.length > 0 || hasText(next.bytes)) unparsed.push(next)
      if (next.bytesRead - (unparsed[0] ?? next).bytesRead > LIMITS.sessionBytes) throw tooLarge(file, next.line)
      continue
    }
    if (unparsed.length > 0) yield* await readUnparsed(unparsed, file, false)
    unparsed = []
    yield { value, line: next.line, bytesRead: next.bytesRead }
  }
  yield* await readUnparsed(unparsed, file, true)
}

async function* linesOf(blocks: AsyncIterable<FileBlock>, file: string): AsyncGenerator<Line> {
  let pieces: Buffer[] = []
  let [line, lineStart, bytesRead] = [1, 0, 0]
  for await (const { bytes } of blocks) {
    for (const piece of piecesOf(bytes)) {
      bytesRead += piece.length
      if (bytesRead - lineStart > LIMITS.sessionBytes) throw tooLarge(file, line)
      pieces.push(piece)
      if (piece.at(-1) !== NEWLINE) continue
      yield { bytes: pieces.length === 1 ? piece : Buffer.concat(pieces), line: line++, bytesRead }
      pieces = []
      lineStart = bytesRead
    }
  }
  if (pieces.length > 0) yield { bytes: Buffer.concat(pieces), line, bytesRead }
}

/** Lines that are not one object each may still be sound: two objects on a line, an array, or one value over several. */
async function readUnparsed(lines: Line[], file: string, endsFile: boolean): Promise<(JsonValue | DamagedLine)[]> {
  if (lines.length > 1) {
    const { values, error } = await parse(lines, file)
    if (!error) return values
  }
  const written = lines.filter(({ bytes }) => hasText(bytes))
  const found: (JsonValue | DamagedLine)[] = []
  for (const next of written) {
    const { values, error } = await parse([next], file)
    if (!error) {
      for (const value of values) found.push(value)
      continue
    }
    const last = wholeObjectOf(lastObjectOf(next.bytes))
    const intact = [...values.map(({ value }) => value), ...(last === undefined ? [] : [last])]
    const isCut = endsFile && next === written.at(-1) && !next.bytes.includes(0) && last === undefined
    const fault = error.message.includes(TOO_DEEP) ? TOO_DEEP : faultOf(next.bytes, isCut)
    found.push({ line: next.line, fault, error, intact })
  }
  return found
}

async function parse(lines: readonly Line[], file: string): Promise<{ values: JsonValue[]; error?: InputError }> {
  const values: JsonValue[] = []
  const bytes = Buffer.concat(lines.map((one) => one.bytes))
  const bytesRead = lines.at(-1)?.bytesRead ?? 0
  try {
    for await (const value of readDocument([{ bytes, isWholeFile: true }], file, lines[0]?.line)) {
      values.push({ ...value, bytesRead })
    }
    return { values }
  } catch (error) {
    if (error instanceof InputError) return { values, error }
    throw error
  }
}

function faultOf(bytes: Buffer, isLast: boolean): string {
  if (bytes.includes(0)) return 'holds NUL bytes'
  const isWhole = bytes.findLast((byte) => byte > 0x20) === CLOSE
  if (isLast && !isWhole) return 'is cut off'
  return isUtf8(bytes) ? 'is broken JSON' : 'is not UTF-8 text'
}

/** A writer that dies in the middle of a record leaves the next to be appended to the same line. */
function lastObjectOf(bytes: Buffer): Buffer {
  const end = bytes.findLastIndex((byte) => byte > 0x20)
  let [depth, inString] = [0, false]
  for (let at = end; at > 0 && bytes[end] === CLOSE; at--) {
    if (bytes[at] === QUOTE && !isEscaped(bytes, at)) inString = !inString
    else if (!inString && bytes[at] === CLOSE) depth++
    else if (!inString && bytes[at] === OPEN && --depth === 0) return bytes.subarray(at, end + 1)
  }
  return Buffer.alloc(0)
}

function isEscaped(bytes: Buffer, at: number): boolean {
  let start = at
  while (bytes[start - 1] === BACKSLASH) start--
  return (at - start) % 2 === 1
}

function wholeObjectOf(bytes: Buffer): unknown {
  if (!isUtf8(bytes)) return undefined
  const text = isAscii(bytes) ? bytes.toString('latin1') : decoder.decode(bytes)
  const value = text.startsWith('{') ? parseJson(text) : undefined
  return nestsDeeperThan(LIMITS.nesting, value) ? undefined : value
}

/** NUL is no blank: it stands where text was lost. */
function hasText(bytes: Buffer): boolean {
  return bytes.some((byte) => byte > 0x20 || byte === 0)
}

function tooLarge(file: string, line: number): InputError {
  return new InputError(`${file}, line ${line}: ${sessionTooLarge()}`)
}

/** Reads a file once, since it may be a pipe. Only JSON Lines can have a damaged line: other damage throws. */
export async function* readJsonValues(file: string): AsyncGenerator<JsonValue | DamagedLine> {
  const rest = readBlocks(file)
  const first = (await rest.next()).value as FileBlock
  async function* blocks(): AsyncGenerator<FileBlock> {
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
async function* readBlocks(file: string): AsyncGenerator<FileBlock> {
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
