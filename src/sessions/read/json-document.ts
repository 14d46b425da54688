import { isUtf8 } from 'node:buffer'
import { InputError, messageOf } from '../../support/errors.js'
import { JsonSplitter, type JsonValue } from './json-splitter.js'

export const BLOCK_BYTES = 8 * 2 ** 20
export const NEWLINE = 0x0a

export interface Block {
  bytes: Buffer
  isWholeFile: boolean
}

/** Reads one JSON document or many, and a top-level array element by element. */
export async function* readDocument(
  blocks: AsyncIterable<Block> | Iterable<Block>,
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
    for (let start = 0; start < block.length; ) {
      const piece = block.subarray(start, block.indexOf(NEWLINE, start) + 1 || block.length)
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
      start += piece.length
      atLineStart = endsLine
      if (endsLine) line++
    }
  }

  if (!brokenAtLineEnd && endsCleanly(splitter)) return yield* splitter.take()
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

function endsCleanly(splitter: JsonSplitter): boolean {
  try {
    return splitter.end() === 'finished'
  } catch {
    return false
  }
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
