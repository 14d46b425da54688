// A file as JSON values: line by line where it is JSON Lines, and else as a stream of tokens.
import { isAscii, isUtf8 } from 'node:buffer'
import { createReadStream } from 'node:fs'
import { Tokenizer, TokenParser, TokenType } from '@streamparser/json'
import { InputError, messageOf } from '../../support/errors.js'
import { nestsDeeperThan, parseJson } from '../../support/json.js'
import { LIMITS, MB, sessionTooLarge } from '../check-session.js'

/** A top-level value, or an element of a top-level array. */
export interface JsonValue {
  value: unknown
  /** Where the top-level value starts. */
  line: number
  /** For an element: its position, from 1. */
  item?: number
  /** Bytes of the file read so far. */
  bytesRead: number
}

interface FileBlock {
  bytes: Buffer
  isWholeFile: boolean
}

const BLOCK_BYTES = 8 * 2 ** 20
const NEWLINE = 0x0a

const TOO_DEEP = `is nested more than ${LIMITS.nesting} levels deep`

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

interface FileLine {
  bytes: Buffer
  line: number
  bytesRead: number
}

const [OPEN, CLOSE, QUOTE, BACKSLASH] = Buffer.from('{}"\\')
/** Enough to get past the damage at the start of a file. */
const LINES_TO_TELL = 200
const [OPENS, CLOSES] = [/[[{]\s*$/, /\n\s*[\]}][\s\]}]*$/]
const decoder = new TextDecoder()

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

/** A block's lines with their line breaks. The first and the last may be parts of longer ones. */
function* piecesOf(block: Buffer): Generator<Buffer> {
  for (let start = 0, end = 0; start < block.length; start = end) {
    end = block.indexOf(NEWLINE, start) + 1 || block.length
    yield block.subarray(start, end)
  }
}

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
  let unparsed: FileLine[] = []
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

async function* linesOf(blocks: AsyncIterable<FileBlock>, file: string): AsyncGenerator<FileLine> {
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
async function readUnparsed(lines: FileLine[], file: string, endsFile: boolean): Promise<(JsonValue | DamagedLine)[]> {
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

async function parse(lines: readonly FileLine[], file: string): Promise<{ values: JsonValue[]; error?: InputError }> {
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

/** Turns pieces of a file into values, and keeps none that it has handed on. */
class JsonSplitter {
  /** The line on which the latest top-level value starts. */
  startLine = 1
  private depth = 0
  private bytesRead = 0
  private lastValueAt = 0
  private lastTokenAt = 0
  private line = 1
  private found: JsonValue[] = []
  private readonly tokenizer = new Tokenizer()

  constructor() {
    const wholeValues = new TokenParser({ paths: ['$'], separator: '' })
    const elements = new TokenParser({ paths: ['$.*'], keepStack: false, separator: '' })
    wholeValues.onValue = ({ value }) => this.add(value)
    elements.onValue = ({ value, key }) => this.add(value, Number(key) + 1)
    let parser = wholeValues
    this.tokenizer.onToken = (info) => {
      const { token } = info
      if (this.depth === 0) {
        parser = token === TokenType.LEFT_BRACKET ? elements : wholeValues
        this.startLine = this.line
      }
      if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) this.depth++
      if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) this.depth--
      if (this.depth > LIMITS.nesting) {
        throw new InputError(`JSON ${TOO_DEEP}. Flatten it or make it a string.`)
      }
      this.lastTokenAt = this.bytesRead
      parser.write(info)
    }
  }

  /** Takes whole lines that hold exactly one value, several times faster than `write`. Says whether they did. */
  writeWhole(lines: Buffer, line: number): boolean {
    if (this.depth > 0 || !isUtf8(lines)) return false
    const value = parseJson(new TextDecoder().decode(lines))
    if (value === undefined || nestsDeeperThan(LIMITS.nesting, value)) return false
    this.bytesRead += lines.length
    this.lastTokenAt = this.bytesRead
    this.startLine = line
    if (Array.isArray(value)) for (const [index, element] of value.entries()) this.add(element, index + 1)
    else this.add(value)
    return true
  }

  /** Takes one line, or a part of one. */
  write(piece: Buffer, line: number): void {
    this.line = line
    this.bytesRead += piece.length
    this.tokenizer.write(piece)
    if (this.bytesRead - this.lastTokenAt > LIMITS.stringBytes) {
      throw new InputError(`a string is longer than ${LIMITS.stringBytes / MB} MB. Shorten it.`)
    }
    if (this.bytesRead - this.lastValueAt > LIMITS.sessionBytes) throw new InputError(sessionTooLarge())
  }

  /** Says whether the input ended with a whole value. */
  end(): boolean {
    try {
      if (this.depth === 0) this.tokenizer.end()
      return this.depth === 0
    } catch {
      return false
    }
  }

  take(): JsonValue[] {
    return this.found.splice(0)
  }

  private add(value: unknown, item?: number): void {
    this.found.push({ value, line: this.startLine, item, bytesRead: this.bytesRead })
    this.lastValueAt = this.bytesRead
  }
}

/** Reads one JSON document or many, and a top-level array element by element. */
async function* readDocument(
  blocks: AsyncIterable<FileBlock> | Iterable<FileBlock>,
  file: string,
  firstLine = 1,
): AsyncGenerator<JsonValue> {
  const splitter = new JsonSplitter()
  let line = firstLine
  let lastLineWithText = firstLine
  let atLineStart = true
  let brokenAtLineEnd: InputError | undefined

  for await (const { bytes: block, isWholeFile } of blocks) {
    if (isWholeFile && splitter.writeWhole(block, line)) return yield* splitter.take()
    for (const piece of piecesOf(block)) {
      const endsLine = piece.at(-1) === NEWLINE
      const isWholeLine = atLineStart && (endsLine || piece.length < BLOCK_BYTES)
      const hasText = piece.some((byte) => byte > 0x20)
      if (hasText && brokenAtLineEnd) throw brokenAtLineEnd
      if (hasText) lastLineWithText = line
      try {
        const isTaken = brokenAtLineEnd || (isWholeLine && hasText && splitter.writeWhole(piece, line))
        if (!isTaken) splitter.write(piece, line)
      } catch (error) {
        const broken = new InputError(`${file}, line ${line}: ${explain(error, piece, line, splitter.startLine)}`)
        // A line break within a string or a word is a cut if nothing follows it, and a mistake otherwise.
        if (!stoppedAtLineBreak(error)) {
          yield* splitter.take()
          throw broken
        }
        brokenAtLineEnd = broken
      }
      for (const value of splitter.take()) yield value
      atLineStart = endsLine
      if (endsLine) line++
    }
  }

  if (!brokenAtLineEnd && splitter.end()) return yield* splitter.take()
  if (splitter.startLine === lastLineWithText) {
    throw new InputError(
      `${file}, line ${lastLineWithText}: the JSON breaks off before its end. Complete the line, or get the whole file again.`,
    )
  }
  throw new InputError(
    `${file}, line ${lastLineWithText}: the file ends inside the JSON that starts on line ${splitter.startLine}. ` +
      'Close its brackets, or get the whole file again.',
  )
}

function stoppedAtLineBreak(error: unknown): boolean {
  return /^Unexpected "[\r\n]"/.test(messageOf(error))
}

function explain(error: unknown, piece: Buffer, line: number, startLine: number): string {
  if (error instanceof InputError) return error.message
  if (piece.includes(0) || (piece.length < BLOCK_BYTES && !isUtf8(piece))) {
    return 'this is not UTF-8 text. Save the file as UTF-8.'
  }
  const within = startLine < line ? ` in the value that starts on line ${startLine}` : ''
  const unexpected = stoppedAtLineBreak(error)
    ? 'line break'
    : /^Unexpected (?:\w+ \()?("[ -~]{1,40}?")/.exec(messageOf(error))?.[1]
  return (
    `broken JSON${within}${unexpected ? ` (unexpected ${unexpected})` : ''}. ` +
    'Check the commas, brackets and straight double quotes up to there; JSON has no comments or trailing commas.'
  )
}
