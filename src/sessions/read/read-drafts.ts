import { InputError } from '../../support/errors.js'
import type { Draft, Format, ImportContext } from '../formats/format.js'
import { isObject } from '../schema/has-fields.js'
import { inMegabytes, LIMITS } from '../schema/limits.js'
import { firstFew, quote } from '../schema/wording.js'
import type { FoundFile } from './find-files.js'
import type { JsonValue } from './json-splitter.js'
import { CutOffError, readJsonValues } from './read-json-values.js'
import { FORMAT_NAMES, looksLikeSession, onlyResemblesOurs, recogniseFormat } from './recognise-format.js'

/** A transcript can open with a long run of bookkeeping. */
const RECORDS_TO_RECOGNISE = 5000

type Reading =
  | {
      draft: Draft
      format: Format
      /** How errors name it: the file, and its place there if it is one of several. */
      source: string
      /** From 1, if it is one of several in its file. */
      position?: number
    }
  | { skipped: 'subagent log' | 'other file' }

/** The values that make one session. */
interface Part {
  format: Format
  first: JsonValue
  values: unknown[]
}

/** Reads a file's sessions one by one, as their importers give them. */
export async function* readDrafts(found: FoundFile, warn: ImportContext['warn']): AsyncGenerator<Reading> {
  const { file, isNamed } = found
  const read = ({ format, first, values }: Part, position?: number): Reading => {
    const source = position ? `${file}, ${placeOf(first)}` : file
    const context = { file: source, warn }
    if (format.unit === 'value') return { draft: format.read(first.value, context), format, source, position }
    if (!isNamed && format.isSubagentLog?.(values)) return { skipped: 'subagent log' }
    return { draft: format.read(values, context), format, source, position }
  }

  // One part is held back, to learn whether it is the only one.
  let held: Part | undefined
  let count = 0
  for await (const part of readParts(found, warn)) {
    if (held) yield read(held, count)
    held = part
    count++
  }
  yield held ? read(held, count > 1 ? count : undefined) : { skipped: 'other file' }
}

async function* readParts({ file, isNamed }: FoundFile, warn: ImportContext['warn']): AsyncGenerator<Part> {
  const unknown: JsonValue[] = []
  let transcript: Part | undefined
  let holdsSessions = false
  try {
    for await (const next of readJsonValues(file)) {
      // Each array of messages is a conversation of its own.
      if (transcript?.first.item && next.item === 1) {
        yield transcript
        transcript = undefined
      }
      const start = transcript?.first ?? unknown[0] ?? next
      if (next.bytesRead - start.bytesRead > LIMITS.sessionBytes) {
        throw new InputError(`${file}: the session is larger than ${inMegabytes(LIMITS.sessionBytes)}. Split it.`)
      }
      if (transcript) {
        transcript.values.push(next.value)
        continue
      }
      const format = recogniseFormat(next.value)
      if (!format || (!isNamed && !holdsSessions && onlyResemblesOurs(format, next.value))) {
        if (holdsSessions) throw unknownFormat(file, next)
        if (unknown.push(next) === RECORDS_TO_RECOGNISE) break
        continue
      }
      holdsSessions = true
      const part = { format, first: start, values: [...unknown.splice(0), next].map(({ value }) => value) }
      if (format.unit === 'file') transcript = part
      else if (start === next) yield part
      else throw unknownFormat(file, start)
    }
  } catch (error) {
    if (error instanceof CutOffError && transcript && error.line > transcript.first.line) {
      warn(`line ${error.line} is cut off, so the session is read up to the line before it`)
    } else if (isNamed || holdsSessions || !(error instanceof InputError) || (await looksLikeSession(file))) throw error
  }
  if (transcript) yield transcript
  if (holdsSessions || !isNamed) return
  if (unknown[0]) throw unknownFormat(file, unknown[0])
  warn('is empty, so it is skipped')
}

function placeOf({ line, item }: JsonValue): string {
  if (item === undefined) return `line ${line}`
  return line > 1 ? `line ${line}, item ${item}` : `item ${item}`
}

function unknownFormat(file: string, found: JsonValue): InputError {
  const fields = isObject(found.value) ? firstFew(Object.keys(found.value).map(quote)) : ''
  return new InputError(
    `${file}, ${placeOf(found)}: unknown format${fields && ` (an object with ${fields})`}. ` +
      `Give an object with "messages", each with "role" and "content", or a file in a known format: ${FORMAT_NAMES}.`,
  )
}
