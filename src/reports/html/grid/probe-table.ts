import { relative, sep } from 'node:path'
import { type Arm, budgetOf, windowName } from '../../../store/arm.js'
import { sharedTexts } from '../../../store/for-sharing.js'
import type { Run } from '../../../store/load-run.js'
import type { ProbeInfo, SessionRecord } from '../../../store/records.js'
import { textsNeeded } from '../../../store/texts.js'
import { groupBy, sum, unique } from '../../../support/collections.js'
import { plural } from '../../../text/figures.js'
import { plainText } from '../../../text/plain-text.js'
import { differ } from '../browser/outcomes.js'
import type { Change, Column, Entry, ProbeTable, Result } from '../browser/table-data.js'
import { program } from './program.js'
import { TextPool } from './text-pool.js'
import { type GridRow, summaryToShow, toEntry } from './to-entry.js'

export interface GridColumn extends Omit<Column, 'source'> {
  arm: Arm
  /** The run that holds its texts, if one does. */
  dir?: string
  rows: readonly GridRow[]
}

export interface GridSource {
  /** The run whose probes are listed. */
  run: Run
  /** The folder that the page goes into. */
  pageDir: string
  views: string[]
  columns: readonly GridColumn[]
  /** In a comparison: what became of a probe in each view. */
  changesOf?(session: string, probe: string): Change[]
}

const TEXT_LOST = "(The run's texts/ is missing or cut short.)"

/**
 * The grid's data, in at most `bytes`. The room goes to the summaries that the real agent wrote, then to probes, and
 * then to the other summaries. Each time, a session may use an equal share of what is left.
 */
export async function probeTable(source: GridSource, bytes: number): Promise<ProbeTable> {
  const { run, pageDir, views, columns, changesOf } = source
  const pool = new TextPool()
  const rowsBySession = columns.map(({ rows }) => groupBy(rows, ({ session }) => session))
  // Small sessions go first, so that the room they leave passes to the large ones.
  const sessions = run.sessions.toSorted((a, b) => a.probes.length - b.probes.length)
  const limitOf = (index: number): number => pool.bytes + (bytes - pool.bytes) / (sessions.length - index)
  const entries = new Map<ProbeInfo, Entry>()
  const wanted: WantedSummary[][] = []

  for (const [index, record] of sessions.entries()) {
    const rows = rowsBySession.map((bySession) => bySession.get(record.session) ?? [])
    wanted.push(await addProbes(source, record, rows, { pool, limit: limitOf(index), entries }))
  }
  const summariesLeftOut = sum(wanted.map((own, index) => addSummaries(own, pool, limitOf(index))))

  const all = run.sessions.flatMap((session) => session.probes)
  const probes = all.flatMap((info) => entries.get(info) ?? [])
  const heads = columns.map(({ name, view, look, arm, dir }): Column => {
    const path = dir && (relative(pageDir, dir).replaceAll(sep, '/') || '.')
    return {
      name,
      view,
      look,
      source: path ? { dir: path, strategy: arm.strategy, window: windowName(arm) } : undefined,
    }
  })
  return {
    texts: pool.texts,
    views,
    columns: heads,
    probes,
    program: program(),
    isComparison: changesOf !== undefined,
    leftOut: whatIsLeftOut(all.length - probes.length, summariesLeftOut),
  }
}

interface Room {
  pool: TextPool
  limit: number
  entries: Map<ProbeInfo, Entry>
}

interface WantedSummary {
  text: string
  result: Result
}

/** Those on which the columns differ come first. Returns the summaries that their results have yet to get. */
async function addProbes(
  source: GridSource,
  record: SessionRecord,
  rowsByColumn: readonly GridRow[][],
  { pool, limit, entries }: Room,
): Promise<WantedSummary[]> {
  const { run, views, columns, changesOf } = source
  const { session } = record
  const texts = await textsByRun(source, record, rowsByColumn)
  const summaryOf = (row: GridRow, column: number): string | undefined =>
    texts.get(columns[column]?.dir)?.[summaryToShow(row) ?? -1]?.trim()
  const real = columns.flatMap(({ arm }, column) =>
    budgetOf(arm).kind === 'recorded'
      ? (rowsByColumn[column] ?? []).flatMap((row) => summaryOf(row, column) ?? [])
      : [],
  )
  for (const text of unique(real)) pool.within(limit, () => pool.add(plainText(text)))

  const rowsByProbe = rowsByColumn.map((rows) => groupBy(rows, ({ probe }) => probe))
  const candidates = record.probes.map((info) => {
    const rows = rowsByProbe.map((byProbe) => byProbe.get(info.id) ?? [])
    const changes = changesOf?.(session, info.id)
    const disputes =
      changes?.filter((change) => 'after' in change) ??
      views.filter((_, view) => differ(rows.filter((_, column) => columns[column]?.view === view)))
    return { session, info, rows, changes, disputes: disputes.length }
  })
  return candidates
    .sort((a, b) => b.disputes - a.disputes)
    .flatMap((candidate) => {
      const entry = pool.within(limit, () => ({
        ...toEntry(candidate, texts.get(run.dir) ?? [], pool),
        changes: candidate.changes,
      }))
      if (!entry) return []
      entries.set(candidate.info, entry)
      return candidate.rows.flatMap((rows, column) =>
        rows.flatMap((row, repeat) => {
          const [text, result] = [summaryOf(row, column), entry.results[column]?.[repeat]]
          return result && text !== undefined ? { text, result } : []
        }),
      )
    })
}

/** Those that are blamed for a loss come first. Returns how many did not fit. */
function addSummaries(wanted: readonly WantedSummary[], pool: TextPool, limit: number): number {
  const blamedFirst = wanted.toSorted((a, b) => Number(!a.result.blamed) - Number(!b.result.blamed))
  let leftOut = 0
  for (const [text, users] of groupBy(blamedFirst, (one) => one.text)) {
    const shown = plainText(text)
    const place = pool.placeOf(shown) ?? pool.within(limit, () => pool.add(shown))
    if (place === undefined) leftOut++
    else for (const { result } of users) result.summary = place
  }
  return leftOut
}

async function textsByRun(
  { run, columns }: GridSource,
  { session, probes }: SessionRecord,
  rowsByColumn: readonly GridRow[][],
): Promise<Map<string | undefined, string[]>> {
  const texts = new Map<string | undefined, string[]>()
  for (const dir of unique([run.dir, ...columns.flatMap(({ dir }) => dir ?? [])])) {
    const rows = rowsByColumn.filter((_, column) => columns[column]?.dir === dir).flat()
    const needed = textsNeeded([{ probes: dir === run.dir ? probes : [] }, ...rows])
    const stored = await sharedTexts(run, session, dir)
    texts.set(dir, stored.length >= needed ? stored : Array(needed).fill(TEXT_LOST))
  }
  return texts
}

function whatIsLeftOut(probes: number, summaries: number): string | undefined {
  const parts = [probes && plural(probes, 'probe'), summaries && plural(summaries, 'summary', 'summaries')]
  const what = parts.filter(Boolean).join(' and ')
  if (!what) return undefined
  return `To stay under 10 MB, this grid leaves out ${what}. Sessions share the room equally, and probes with a disagreement come first. The figures above cover every probe; probes.csv and "explain" have the rest.`
}
