import { dirname, join } from 'node:path'
import { largest, memoizeWeakly } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { makePrivateFolder, writing } from '../support/files.js'
import { shortHash } from '../support/hash.js'
import { JsonLinesAppender, readJsonLines } from '../support/json-lines.js'
import type { Piece } from '../text/corpus.js'
import type { ProbeRecord, SessionRecord, TextId } from './records.js'

export const TEXTS_FOLDER = 'texts'

function textsFile(dir: string, session: string): string {
  return join(dir, TEXTS_FOLDER, `${shortHash(session)}.jsonl`)
}

/** The texts that a session's rows refer to, by `TextId`. */
export async function readTexts(dir: string, session: string): Promise<string[]> {
  const texts: string[] = []
  for await (const text of readJsonLines<string>(textsFile(dir, session))) texts.push(text)
  return texts
}

type Referrer = Partial<
  Pick<SessionRecord, 'probes'> & Pick<ProbeRecord, 'context' | 'summary' | 'blamedSummary'> & { type: string }
>

/** How many texts a session's records rest on. A text is known by its line, so with fewer none can be trusted. */
export function textsNeeded(records: readonly Referrer[]): number {
  let last = -1
  for (const { probes = [], context, summary = -1, blamedSummary = -1 } of records) {
    last = Math.max(last, summary, blamedSummary)
    for (const id of context?.match(/\d+/g) ?? []) last = Math.max(last, Number(id))
    for (const { query = -1, evidence, use } of probes)
      last = Math.max(last, query, use?.text ?? -1, largest(evidence.map(({ text }) => text)))
  }
  return last + 1
}

export async function checkTexts(dir: string, session: string, records: readonly Referrer[]): Promise<void> {
  const { length } = await readTexts(dir, session)
  if (length >= textsNeeded(records)) return
  throw new InputError(
    `${textsFile(dir, session)} held the texts of session "${session}", and is ${length > 0 ? 'cut short' : 'missing or empty'}. Restore it, or run again into a new folder: cached replies are not paid for twice.`,
  )
}

/** The exact text of a row's `context`. */
export function contextText(ranges: string, texts: readonly string[]): string {
  return ranges
    .split(',')
    .filter(Boolean)
    .flatMap((range) => {
      const [first = 0, last = first] = range.split('-').map(Number)
      return texts.slice(first, last + 1)
    })
    .join('')
}

/** Stores each text of a session once, however many contexts it is in. */
export class TextTable {
  private readonly ids = new Map<string, TextId>()
  private unsaved: string[] = []
  private size: number

  private constructor(
    private readonly file: JsonLinesAppender,
    stored: readonly string[],
  ) {
    for (const [id, text] of stored.entries()) this.ids.set(text, id)
    this.size = stored.length
  }

  static async open(dir: string, session: string): Promise<TextTable> {
    const file = textsFile(dir, session)
    writing(file, () => makePrivateFolder(dirname(file)))
    const stored = await readTexts(dir, session)
    return new TextTable(new JsonLinesAppender(file), stored)
  }

  idOf(text: string): TextId {
    let id = this.ids.get(text)
    if (id === undefined) {
      id = this.size++
      this.ids.set(text, id)
      this.unsaved.push(text)
    }
    return id
  }

  /** The probes of one moment often have the same context, and then the same list. */
  readonly rangesOf = memoizeWeakly((context: readonly Piece[]): string => {
    const ranges: [number, number][] = []
    for (const { text } of context) {
      const id = this.idOf(text)
      const open = ranges.at(-1)
      if (open?.[1] === id - 1) open[1] = id
      else ranges.push([id, id])
    }
    return ranges.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(',')
  })

  /** Call before logging a row that refers to new texts. */
  save(): void {
    if (this.unsaved.length === 0) return
    this.file.append(this.unsaved)
    this.unsaved = []
  }

  close(): void {
    this.file.close()
  }
}
