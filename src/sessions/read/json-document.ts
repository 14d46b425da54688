import { isUtf8 } from 'node:buffer'
import { Tokenizer, TokenParser, TokenType } from '@streamparser/json'
import { InputError, messageOf } from '../../support/errors.js'
import { nestsDeeperThan, parseJson } from '../../support/fields.js'
import { LIMITS, MB, sessionTooLarge } from '../check-session.js'

export const TOO_DEEP = `is nested more than ${LIMITS.nesting} levels deep`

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

export const BLOCK_BYTES = 8 * 2 ** 20
export const NEWLINE = 0x0a

export interface FileBlock {
  bytes: Buffer
  isWholeFile: boolean
}

/** A block's lines with their line breaks. The first and the last may be parts of longer ones. */
export function* piecesOf(block: Buffer): Generator<Buffer> {
  for (let start = 0, end = 0; start < block.length; start = end) {
    end = block.indexOf(NEWLINE, start) + 1 || block.length
    yield block.subarray(start, end)
  }
}

/** Reads one JSON document or many, and a top-level array element by element. */
export async function* readDocument(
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
