import { isUtf8 } from 'node:buffer'
import { Tokenizer, TokenParser, TokenType } from '@streamparser/json'
import { InputError } from '../../support/errors.js'
import { inMegabytes, LIMITS, nestsDeeperThan } from '../limits.js'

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
export class JsonSplitter {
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
        throw new InputError(`JSON is nested more than ${LIMITS.nesting} levels deep. Flatten it or make it a string.`)
      }
      this.lastTokenAt = this.bytesRead
      parser.write(info)
    }
  }

  /** Takes whole lines that hold exactly one value, several times faster than `write`. Says whether they did. */
  writeWhole(lines: Buffer, line: number): boolean {
    if (this.depth > 0 || !isUtf8(lines)) return false
    let value: unknown
    try {
      value = JSON.parse(new TextDecoder().decode(lines))
    } catch {
      return false
    }
    if (nestsDeeperThan(LIMITS.nesting, value)) return false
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
      throw new InputError(`a string is longer than ${inMegabytes(LIMITS.stringBytes)}. Shorten it.`)
    }
    if (this.bytesRead - this.lastValueAt > LIMITS.sessionBytes) {
      throw new InputError(`a session is larger than ${inMegabytes(LIMITS.sessionBytes)}. Split it.`)
    }
  }

  /** Says whether the input ended inside an object or an array. */
  end(): 'finished' | 'unfinished' {
    if (this.depth > 0) return 'unfinished'
    this.tokenizer.end()
    return 'finished'
  }

  take(): JsonValue[] {
    return this.found.splice(0)
  }

  private add(value: unknown, item?: number): void {
    this.found.push({ value, line: this.startLine, item, bytesRead: this.bytesRead })
    this.lastValueAt = this.bytesRead
  }
}
