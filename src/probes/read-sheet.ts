import { readFile } from 'node:fs/promises'
import { type Info, parse } from 'csv-parse/sync'
import { NEEDED, type Probe } from '../sessions/session.js'
import { InputError, messageOf } from '../support/errors.js'
import { isFields } from '../support/fields.js'

const SYNONYMS = {
  session: ['session', 'sessionid', 'conversation', 'conversationid', 'transcript'],
  id: ['id', 'probe', 'probeid', 'questionid'],
  kind: ['kind', 'type', 'category'],
  question: ['question', 'query', 'prompt', 'q'],
  statement: ['statement'],
  answers: ['answer', 'expected', 'expectedanswer', 'acceptedanswer', 'correctanswer', 'goldanswer', 'gold', 'a'],
  evidence: ['evidence', 'evidenceid'],
  after: ['after', 'askafter', 'askedafter', 'aftermessage'],
  cues: ['cue', 'keyword'],
  stale: ['stale', 'staleanswer', 'stalevalue', 'oldanswer', 'oldvalue'],
}

export type SheetColumn = keyof typeof SYNONYMS

/** The column that a heading means, whatever its case, spacing or plural. */
export function columnOf(heading: string): SheetColumn | undefined {
  const name = heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')
  const columns = Object.keys(SYNONYMS) as SheetColumn[]
  return columns.find((column) => SYNONYMS[column].some((synonym) => name === synonym || name === `${synonym}s`))
}

/** One row of a sheet, as headings with their cells. Only JSON has cells that are lists. */
export interface SheetRecord {
  /** The file and the line, to begin a message with. */
  place: string
  cells: [heading: string, cell: string | string[]][]
}

interface CsvRow {
  record: string[]
  info: Info
}

const DELIMITERS = [',', ';', '\t']
// Spreadsheets put an apostrophe before text that would otherwise be read as a formula.
const FORMULA_GUARD = /^'(?=[=+\-@])/

export async function readSheetRecords(path: string): Promise<SheetRecord[]> {
  if (/\.(?:xlsx?|ods|numbers)$/i.test(path)) throw new InputError(`${path}: this is a workbook. Save it as CSV UTF-8.`)
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new InputError(`${path}: cannot be read (${messageOf(error)}). Check the path.`)
  })
  const text = new TextDecoder().decode(bytes)
  const records =
    /^\s*\{/.test(text) || /\.(?:jsonl|ndjson)$/i.test(path) ? readJsonLines(text, path) : readCsv(bytes, path)
  const garbled = records.find(({ cells }) => cells.flat(2).join('').includes('\uFFFD'))
  if (garbled) throw new InputError(`${garbled.place}: some characters are not UTF-8. Save the file as UTF-8.`)
  return records
}

function readJsonLines(text: string, path: string): SheetRecord[] {
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (!line.trim()) return []
    const place = `${path}, line ${index + 1}`
    const refusal = (cause: string): InputError =>
      new InputError(`${place}: ${cause}. Write one JSON object a line, in UTF-8.`)
    let row: unknown
    try {
      row = JSON.parse(line)
    } catch (error) {
      throw refusal(messageOf(error))
    }
    if (!isFields(row)) throw refusal('this is not an object')
    const cells = Object.entries(row).map(([key, value]): [string, string[]] => {
      const list = [value].flat().filter((one) => one !== null)
      if (columnOf(key) && list.some((one) => typeof one === 'object')) {
        throw new InputError(`${place}: "${key}" holds an object. Give text, or a list of texts.`)
      }
      return [key, list.map(String)]
    })
    return [{ place, cells }]
  })
}

function readCsv(bytes: Buffer, path: string): SheetRecord[] {
  const { delimiter, line } = findHeader(bytes, path)
  const [header, ...rows] = parseCsv(bytes, delimiter, path).filter(({ info }) => info.lines >= line)
  const headings = header?.record ?? []
  return rows.flatMap(({ record, info }) => {
    // Sheets that were pasted together repeat their header, and one copied from a chat ends in a fence.
    if (record.every((cell, column) => ['', '```', headings[column]].includes(cell))) return []
    const place = `${path}, line ${info.lines}`
    if (record.slice(headings.length).some(Boolean)) {
      throw new InputError(`${place}: more cells than headings. Put quotes around text that holds "${delimiter}".`)
    }
    return [{ place, cells: record.map((cell, column) => [headings[column] ?? '', cell.replace(FORMULA_GUARD, '')]) }]
  })
}

/** The delimiter is the one that shows a header. Whatever stands above that, a title or a `sep=` line, is passed over. */
function findHeader(bytes: Buffer, path: string): { delimiter: string; line: number } {
  const headers = DELIMITERS.flatMap((delimiter) => {
    const header = parseCsv(bytes, delimiter, path, true).find(({ record }) => {
      const columns = record.map(columnOf)
      if (columns.includes('statement')) return true
      return columns.includes('answers') && (columns.includes('question') || columns.includes('kind'))
    })
    return header ? [{ delimiter, line: header.info.lines }] : []
  })
  const [first] = headers.sort((a, b) => a.line - b.line)
  if (first) return first
  throw new InputError(
    `${path}: no row has the headings "question" and "answer", or "statement". Add them, and save as UTF-8 with commas, semicolons or tabs.`,
  )
}

function parseCsv(bytes: Buffer, delimiter: string, path: string, skipErrors = false): CsvRow[] {
  try {
    const rows = parse(bytes, {
      delimiter,
      bom: true,
      info: true,
      ltrim: true,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
      skip_records_with_error: skipErrors,
    }) as unknown as CsvRow[]
    return rows.map(({ record, info }) => ({ record: record.map((cell) => cell.trim()), info }))
  } catch (error) {
    throw new InputError(`${path}: ${messageOf(error)}. Check the quotes there.`)
  }
}

/** A probe as its author wrote it, not yet checked against a session. */
export interface SheetRow extends Omit<Probe, 'id'> {
  place: string
  session?: string
  id?: string
}

const ABSTENTION = /abstain|abstention|unanswerable/i

export function toSheetRow({ place, cells }: SheetRecord): SheetRow {
  const filled = (column: SheetColumn) =>
    cells.filter(([heading, cell]) => columnOf(heading) === column && cell.length > 0)
  const list = (column: SheetColumn): string[] =>
    filled(column)
      .flatMap(([, cell]) => (typeof cell === 'string' ? cell.split('|') : cell))
      .map((text) => text.trim())
      .filter(Boolean)
  const one = (column: SheetColumn): string | undefined => {
    const [first, second] = filled(column).flatMap(([, cell]) => cell)
    if (second !== undefined && second !== first) {
      throw new InputError(`${place}: both "${first}" and "${second}" are given as the ${column}. Remove one.`)
    }
    return first?.trim() || undefined
  }

  const label = one('kind') ?? 'fact'
  const kind = label.toLowerCase() === NEEDED ? NEEDED : label
  const question = one('question')
  const answers = list('answers')
  // Beside a question or a needed value it is a note: sheets often quote there what the answer comes from.
  const statement = question || kind === NEEDED ? undefined : one('statement')
  if (!question && !statement && kind !== NEEDED)
    throw new InputError(`${place}: there is no question. Write one or a statement, or remove the row.`)
  if (question && kind === NEEDED) {
    throw new InputError(`${place}: a "${NEEDED}" probe has no question. Remove the question, or choose another kind.`)
  }
  if (answers.length === 0 && !statement && !ABSTENTION.test(kind)) {
    throw new InputError(
      `${place}: there is no answer. Write one, or set the kind to "abstention" if the session does not say.`,
    )
  }
  const optional = (column: SheetColumn): string[] | undefined => (list(column).length > 0 ? list(column) : undefined)
  // Stored hashes of sessions rest on this order of keys.
  return {
    place,
    session: one('session'),
    id: one('id'),
    kind,
    question,
    statement,
    answers,
    evidence: list('evidence'),
    after: one('after'),
    cues: optional('cues'),
    stale: optional('stale'),
  }
}
