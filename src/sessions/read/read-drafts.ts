import { InputError } from '../../support/errors.js'
import { isFields } from '../../support/fields.js'
import { firstFew, quote } from '../../support/wording.js'
import { plural } from '../../text/figures.js'
import { LIMITS, sessionTooLarge } from '../check-session.js'
import type { Draft, Format, TraceFormat } from '../formats/format.js'
import type { Traces } from '../traces/traces.js'
import type { ReadContext } from './damage.js'
import { withEarlierHistory } from './earlier-history.js'
import type { FoundFile } from './find-files.js'
import { type DamagedLine, type JsonValue, readJsonValues } from './json-values.js'
import {
  FORMAT_NAMES,
  isAgentsRecord,
  looksLikeSession,
  onlyResemblesOurs,
  recogniseFormat,
} from './recognise-format.js'

/** A transcript can open with a long run of bookkeeping. */
const RECORDS_TO_RECOGNISE = 5000

/** One session of a file. */
export interface FoundSession {
  /** Throws an `InputError` where the session is not in order. */
  draft(): Draft
  format: Format | TraceFormat
  /** How errors name it: the file, and its place there if it is one of several. */
  source: string
  /** From 1, if it is one of several in its file. */
  position?: number
}

type NoSession = { skipped: 'subagent log' | 'other file' }

/** The values that make one session. */
interface Part<Kind = Format> {
  format: Kind
  first: JsonValue
  values: unknown[]
}

/** Reads a file's sessions one by one, as their importers give them. The spans of a trace go to `traces`. */
export async function* readDrafts(
  found: FoundFile,
  context: ReadContext,
  traces: Traces,
): AsyncGenerator<FoundSession | NoSession> {
  const { file, isNamed } = found
  const read = async ({ format, first, values }: Part, position?: number): Promise<FoundSession | NoSession> => {
    const source = position ? `${file}, ${placeOf(first)}` : file
    const place = { file: source, warn: context.warn }
    if (!isNamed && format.isSubagentLog?.(values)) return { skipped: 'subagent log' }
    if (format.unit === 'value') return { draft: () => format.read(first.value, place), format, source, position }
    const records = format.continues ? await withEarlierHistory(values, format.continues, file, context) : values
    return { draft: () => format.read(records, place), format, source, position }
  }

  // One part is held back, to learn whether it is the only one.
  let held: Part | undefined
  let count = 0
  let isTrace = false
  try {
    for await (const { format, first, values } of readParts(found, context)) {
      isTrace ||= format.unit === 'trace'
      if (format.unit === 'trace') {
        traces.add(first.value, { file, format })
        continue
      }
      if (held) yield await read(held, count)
      held = { format, first, values }
      count++
    }
  } catch (error) {
    if (held && !isNamed) yield await read(held, count)
    throw error
  }
  if (held) yield await read(held, count > 1 ? count : undefined)
  else if (!isTrace) yield { skipped: 'other file' }
}

async function* readParts(
  { file, isNamed }: FoundFile,
  { warn, lose }: ReadContext,
): AsyncGenerator<Part<Format | TraceFormat>> {
  /** What comes before the format is known. */
  const early: (JsonValue | DamagedLine)[] = []
  let transcript: Part | undefined
  let known: Format | TraceFormat | undefined

  /** Takes what is not a session or a record of the known format. What an author wrote and named is refused for it. */
  const passOver = (next: JsonValue | DamagedLine): void => {
    const format = known
    if (!format) return void early.push(next)
    const error = 'fault' in next ? next.error : unknownFormat(file, next)
    if (isNamed && !(isAgentsRecord(format) && 'fault' in next)) throw error
    if ('fault' in next) {
      const intact = transcript ? next.intact.filter((value) => format.recognises(value)) : []
      for (const value of intact) transcript?.values.push(value)
      const saved = intact.length > 0 ? ` (${plural(intact.length, 'whole record')} on it kept)` : ''
      lose(transcript || format.unit === 'trace' ? 'lines' : 'sessions', `line ${next.line} ${next.fault}${saved}`)
    } else lose('sessions', `${placeOf(next)} is in an unknown format`)
  }

  try {
    for await (const next of readJsonValues(file)) {
      if (early.length >= RECORDS_TO_RECOGNISE) break
      if ('fault' in next) {
        passOver(next)
        continue
      }
      // Each array of messages is a conversation of its own.
      if (transcript?.first.item && next.item === 1) {
        yield transcript
        transcript = undefined
      }
      if (next.bytesRead - (transcript?.first ?? firstValueOf(early) ?? next).bytesRead > LIMITS.sessionBytes) {
        throw new InputError(`${file}: ${sessionTooLarge()}`)
      }
      if (transcript) {
        transcript.values.push(next.value)
        continue
      }
      const format = recogniseFormat(next.value)
      if (!format || (!isNamed && !known && onlyResemblesOurs(format, next.value))) {
        passOver(next)
        continue
      }
      known = format
      if (format.unit === 'file') transcript = { format, first: firstValueOf(early) ?? next, values: [] }
      for (const before of early.splice(0)) {
        if (transcript && !('fault' in before)) transcript.values.push(before.value)
        else passOver(before)
      }
      if (transcript) transcript.values.push(next.value)
      else yield { format, first: next, values: [next.value] }
    }
    const damaged = early.find((one) => 'fault' in one)
    if (damaged) throw damaged.error
  } catch (error) {
    if (isNamed || known || !(error instanceof InputError) || (await looksLikeSession(file))) throw error
  }
  if (transcript) yield transcript
  if (known) return
  const unknown = firstValueOf(early)
  if (unknown && isNamed) throw unknownFormat(file, unknown)
  if (isNamed) warn('is empty, so it is skipped')
}

function firstValueOf(early: readonly (JsonValue | DamagedLine)[]): JsonValue | undefined {
  return early.find((one) => 'value' in one)
}

function placeOf({ line, item }: JsonValue): string {
  if (item === undefined) return `line ${line}`
  return line > 1 ? `line ${line}, item ${item}` : `item ${item}`
}

function unknownFormat(file: string, found: JsonValue): InputError {
  const fields = isFields(found.value) ? firstFew(Object.keys(found.value).map(quote)) : ''
  return new InputError(
    `${file}, ${placeOf(found)}: unknown format${fields && ` (an object with ${fields})`}. ` +
      `Give an object with "messages", each with "role" and "content", or a file in a known format: ${FORMAT_NAMES}.`,
  )
}
