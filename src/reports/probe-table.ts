// Gathers the data of the page's explorer, within the room that the page has left.
import { existsSync } from 'node:fs'
import { delimiter, join, relative, sep } from 'node:path'
import { type Arm, budgetOf, windowName } from '../store/arm.js'
import { sharedTexts } from '../store/for-sharing.js'
import type { ProbeRow, Run } from '../store/load-run.js'
import type { ProbeInfo, SessionRecord, StoredItem, TextId } from '../store/records.js'
import { textsNeeded } from '../store/texts.js'
import { groupBy, unique } from '../support/collections.js'
import { packagePath } from '../support/this-package.js'
import { plural } from '../text/figures.js'
import { excerptAround, plainText } from '../text/plain-text.js'
import {
  type Column,
  differ,
  type ProbeMove,
  type ProbeTable,
  type QuotedItem,
  type Result,
  type ShownProbe,
  scriptJson,
} from './browser/probe-data.js'
import { outcomeOf } from './outcome.js'
import type { Section } from './render/document.js'

/** A baseline knows no more of a row than its place and its value. */
export type GridRow = Pick<ProbeRow, 'session' | 'probe'> & Partial<ProbeRow>

export interface GridColumn extends Omit<Column, 'source'> {
  arm: Arm
  /** The run that holds its texts, if one does. */
  dir?: string
  rows: readonly GridRow[]
}

interface GridSource extends Pick<ProbeTable, 'views'> {
  /** The run whose probes are listed. */
  run: Run
  /** The folder that the page goes into. */
  pageDir: string
  columns: readonly GridColumn[]
  /** In a comparison: what became of a probe in each view. */
  changesOf?(session: string, probe: string): ProbeMove[]
}

const TEXT_LOST = "(The run's texts/ is missing or cut short.)"
const LONGEST_TEXT = 900
const LONGEST_ASIDE = 400
const LONGEST_NAME = 200

export function probesSection(source: GridSource): Section {
  const counted = source.changesOf
    ? ' The largest fall comes first. Where the fate counts, unclear passes only if a sentence of the summary comes near.'
    : ''
  return {
    section: 'Probes',
    caption: `Kept, unclear and lost say whether the context still holds a detail, in any words. A reader's question is answered or missed. Open a probe to see its evidence, the closest passages and the summaries.${counted}`,
    body: [{ explorer: (bytes) => probeTable(source, bytes) }],
  }
}

/**
 * The explorer's data, in at most `bytes`. The room goes to the summaries that the real agent wrote, then to probes,
 * and then to the other summaries. Each time, a session may use an equal share of what is left.
 */
export async function probeTable(source: GridSource, bytes: number): Promise<ProbeTable> {
  const { run, pageDir, views, columns, changesOf } = source
  const pool = new TextPool()
  const rowsBySession = columns.map(({ rows }) => groupBy(rows, ({ session }) => session))
  // Small sessions go first, so that the room they leave passes to the large ones.
  const sessions = run.sessions.toSorted((a, b) => a.probes.length - b.probes.length)
  const limitOf = (index: number): number => pool.bytes + (bytes - pool.bytes) / (sessions.length - index)
  const shown = new Map<ProbeInfo, ShownProbe>()
  const pending: { wanted: WantedSummary[]; readTexts: TextReader }[] = []

  for (const [index, record] of sessions.entries()) {
    const rows = rowsBySession.map((bySession) => bySession.get(record.session) ?? [])
    const readTexts = textReader(source, record, rows)
    const room = { pool, limit: limitOf(index), shown }
    pending.push({ wanted: addProbes(source, record, rows, await readTexts(), room), readTexts })
  }
  // The texts are read again, since the summaries of all sessions would take many times the page's size to hold.
  let summariesLeftOut = 0
  for (const [index, { wanted, readTexts }] of pending.entries())
    if (wanted.length > 0) summariesLeftOut += addSummaries(wanted, await readTexts(), pool, limitOf(index))

  const all = run.sessions.flatMap((session) => session.probes)
  const probes = all.flatMap((info) => shown.get(info) ?? [])
  const heads = columns.map(({ name, view, series, arm, dir }): Column => {
    if (!dir) return { name, view, series }
    const path = relative(pageDir, dir).replaceAll(sep, '/') || '.'
    return { name, view, series, source: { dir: path, strategy: arm.strategy, window: windowName(arm) } }
  })
  const leftOut = whatIsLeftOut(all.length - probes.length, summariesLeftOut)
  return { texts: pool.texts, views, columns: heads, probes, program: program(), isComparison: !!changesOf, leftOut }
}

interface Room {
  pool: TextPool
  limit: number
  shown: Map<ProbeInfo, ShownProbe>
}

interface WantedSummary {
  dir?: string
  id: TextId
  result: Result
}

/** One session's texts, by the folder of the run that holds them. */
type Texts = Map<string | undefined, string[]>
type TextReader = () => Promise<Texts>

/** Those on which the columns differ come first. Returns the summaries that their results have yet to get. */
function addProbes(
  source: GridSource,
  record: SessionRecord,
  rowsByColumn: readonly GridRow[][],
  texts: Texts,
  { pool, limit, shown }: Room,
): WantedSummary[] {
  const { run, views, columns, changesOf } = source
  const cellsByProbe = columns.map(({ dir }, column) => {
    const cells = (rowsByColumn[column] ?? []).map((row) => ({ row, dir, ...toResult(row, texts.get(dir) ?? []) }))
    return groupBy(cells, ({ row }) => row.probe)
  })
  const real = columns.flatMap(({ arm }, column) =>
    budgetOf(arm).kind === 'recorded' ? [...(cellsByProbe[column]?.values() ?? [])].flat() : [],
  )
  for (const text of unique(real.flatMap(({ dir, summary = -1 }) => texts.get(dir)?.[summary] ?? [])))
    pool.within(limit, () => pool.add(text))

  const candidates = record.probes.map((info) => {
    const cells = cellsByProbe.map((byProbe) => byProbe.get(info.id) ?? [])
    const results = cells.map((repeats) => repeats.map(({ result }) => result))
    const changes = changesOf?.(record.session, info.id)
    const disputes =
      changes?.filter((change) => 'after' in change) ??
      views.filter((_, view) => differ(results.filter((_, column) => columns[column]?.view === view)))
    return { info, cells: cells.flat(), results, changes, disputes: disputes.length }
  })
  return candidates
    .sort((a, b) => b.disputes - a.disputes)
    .flatMap(({ info, cells, results, changes }) => {
      const probe = pool.within(limit, () => {
        for (const { row, result, detail } of cells) {
          result.detail = pool.excerpt(detail)
          result.passage = pool.excerpt(row.passage)
          result.reply = pool.excerpt(row.answer)
        }
        return { session: record.session, ...describeProbe(info, texts.get(run.dir) ?? [], pool), results, changes }
      })
      if (!probe) return []
      shown.set(info, probe)
      return cells.flatMap(({ dir, summary: id, result }) => (id === undefined ? [] : { dir, id, result }))
    })
}

/** A row's result, and beside it the texts that are not yet in the pool. */
function toResult(row: GridRow, texts: readonly string[]): { result: Result; detail?: string; summary?: TextId } {
  const { loss, blamedSummary, mayBeParaphrased, retained, unprompted, score } = row
  const { name, fate, why, blamed, detail } = outcomeOf(row, texts[blamedSummary ?? -1])
  const summary = loss?.summary === undefined ? row.summary : (blamedSummary ?? row.summary)
  // A comparison counts this as lost, so it has to be told from the other unclear ones.
  const isNotInSummary = name === 'unclear' && mayBeParaphrased === false && row.summary !== undefined
  const result: Result = {
    outcome: name,
    fate: fate === name ? undefined : fate,
    cause: isNotInSummary ? 'not-in-summary' : why?.cause === name ? undefined : why?.cause,
    score: score && Number(score.toFixed(3)),
    summary: summary === undefined ? undefined : null,
    blamed: blamedSummary === undefined ? undefined : blamed,
    tokens: row.contextTokens,
  }
  const aside =
    retained && unprompted === false
      ? ' Unprompted, with the session’s own query in place of the question, it is not retained.'
      : ''
  return { result, detail: detail && detail + aside, summary }
}

function describeProbe(
  info: ProbeInfo,
  texts: readonly string[],
  pool: TextPool,
): Omit<ShownProbe, 'session' | 'results'> {
  const { id, kind, question, statement, query, answers, stale, turn, age, evidence, use } = info
  const short = (text: string): string => plainText(excerptAround(text, LONGEST_NAME))
  const quote = (item: StoredItem, length = LONGEST_TEXT): QuotedItem => ({
    id: short(item.id),
    turn: item.turn,
    text: pool.add(excerptAround(texts[item.text] ?? '', length, statement === undefined ? answers : [statement])),
  })
  return {
    id,
    kind: short(kind),
    title: pool.add(excerptAround(question ?? statement ?? answers.join(' | '), LONGEST_TEXT)),
    query: pool.excerpt(texts[query ?? -1], LONGEST_ASIDE),
    isStatement: statement === undefined ? undefined : true,
    answers: answers.map(short),
    stale: stale?.map(short),
    turn,
    age,
    evidence: evidence.map((item) => quote(item)),
    use: use && quote(use, LONGEST_ASIDE),
  }
}

/** Those that are blamed for a loss come first. Returns how many did not fit. */
function addSummaries(wanted: readonly WantedSummary[], texts: Texts, pool: TextPool, limit: number): number {
  const blamedFirst = wanted.toSorted((a, b) => Number(!a.result.blamed) - Number(!b.result.blamed))
  let leftOut = 0
  for (const [text, users] of groupBy(blamedFirst, ({ dir, id }) => texts.get(dir)?.[id] ?? TEXT_LOST)) {
    const place =
      pool.places.get(text) ?? (pool.bytes + text.length > limit ? undefined : pool.within(limit, () => pool.add(text)))
    if (place === undefined) leftOut++
    else for (const { result } of users) result.summary = place
  }
  return leftOut
}

function textReader(
  { run, columns }: GridSource,
  { session, probes }: SessionRecord,
  rowsByColumn: readonly GridRow[][],
): TextReader {
  const folders = unique([run.dir, ...columns.flatMap(({ dir }) => dir ?? [])]).map((dir) => {
    const rows = rowsByColumn.filter((_, column) => columns[column]?.dir === dir).flat()
    return { dir, needed: textsNeeded([{ probes: dir === run.dir ? probes : [] }, ...rows]) }
  })
  return async () => {
    const texts: Texts = new Map()
    for (const { dir, needed } of folders) {
      const stored = await sharedTexts(run, session, dir)
      texts.set(dir, stored.length >= needed ? stored : Array(needed).fill(TEXT_LOST))
    }
    return texts
  }
}

function whatIsLeftOut(probes: number, summaries: number): string | undefined {
  const parts = [probes && plural(probes, 'probe'), summaries && plural(summaries, 'summary', 'summaries')]
  const what = parts.filter(Boolean).join(' and ')
  if (!what) return undefined
  return `To stay under 10 MB, this grid leaves out ${what}. Sessions share the room equally, and probes with a disagreement come first. The figures above cover every probe; probes.csv and "explain" have the rest.`
}

/** The words that start this copy of bothways from any folder. */
function program(): string[] {
  // A package manager adds its own folders to PATH, but only while its script runs.
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.includes('node_modules'))
  if (folders.some((folder) => folder && existsSync(join(folder, 'bothways')))) return ['bothways']
  return ['node', packagePath('dist/cli/main.js')]
}

/** Holds each text once, with its control characters shown, and counts the bytes that the page's data has come to. */
class TextPool {
  readonly texts: string[] = []
  /** By the text as it was given. */
  readonly places = new Map<string, number>()
  private readonly given: string[] = []
  bytes = 0

  add(text: string): number {
    let place = this.places.get(text)
    if (place === undefined) {
      place = this.given.push(text) - 1
      this.texts.push(plainText(text))
      this.places.set(text, place)
      this.bytes += bytesOf(this.texts[place])
    }
    return place
  }

  excerpt(text: string | undefined, length = LONGEST_TEXT): number | undefined {
    return text === undefined ? undefined : this.add(excerptAround(text, length))
  }

  /** Keeps what `build` returns, and the texts that it adds, only if all stays within `limit` bytes. */
  within<T>(limit: number, build: () => T): T | undefined {
    const [count, bytes] = [this.texts.length, this.bytes]
    const built = build()
    this.bytes += bytesOf(built)
    if (this.bytes <= limit) return built
    for (const text of this.given.splice(count)) this.places.delete(text)
    this.texts.length = count
    this.bytes = bytes
    return undefined
  }
}

function bytesOf(value: unknown): number {
  return Buffer.byteLength(scriptJson(value)) + ','.length
}
