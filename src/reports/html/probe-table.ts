import type { Run } from '../../store/load-run.js'
import type { ProbeInfo } from '../../store/records.js'
import { sharedTexts } from '../../store/sharing/for-sharing.js'
import { textsNeeded } from '../../store/texts.js'
import { groupBy, mean, unique } from '../../support/collections.js'
import { plural } from '../../text/figures.js'
import type { Entry, ProbeTable, Result } from './browser/table-data.js'
import { excerpt } from './excerpt.js'
import { TextPool } from './text-pool.js'
import { type GridRow, toEntry } from './to-entry.js'

export interface GridColumn {
  name: string
  view: number
  /** The run that holds its texts, if one does. */
  dir?: string
  rows: readonly GridRow[]
}

export interface GridSource {
  /** The run whose probes are listed. */
  run: Run
  columns: readonly GridColumn[]
}

const LONGEST_SUMMARY = 12_000
const TEXT_LOST = "(The run's texts/ is missing or cut short.)"

/**
 * The grid's data, in at most `bytes`. Each session in turn may use an equal share of what is left: first for the
 * probes on which the columns disagree, then for the other probes, then for summaries.
 */
export async function probeTable({ run, columns }: GridSource, bytes: number): Promise<ProbeTable> {
  const pool = new TextPool()
  const rowsBySession = columns.map(({ rows }) => groupBy(rows, ({ session }) => session))
  const dirs = unique([run.dir, ...columns.flatMap(({ dir }) => dir ?? [])])
  // Small sessions go first, so that the room they leave passes to the large ones.
  const sessions = run.sessions.toSorted((a, b) => a.probes.length - b.probes.length)
  const entries = new Map<ProbeInfo, Entry>()
  let summariesLeftOut = 0

  for (const [index, { session, probes: infos }] of sessions.entries()) {
    const limit = pool.bytes + (bytes - pool.bytes) / (sessions.length - index)
    const texts = new Map<string | undefined, string[]>()
    for (const dir of dirs) {
      const rows = rowsBySession.flatMap(
        (bySession, column) => (columns[column]?.dir === dir && bySession.get(session)) || [],
      )
      const needed = textsNeeded([{ probes: dir === run.dir ? infos : [] }, ...rows])
      const stored = await sharedTexts(run, session, dir)
      texts.set(dir, stored.length >= needed ? stored : Array(needed).fill(TEXT_LOST))
    }
    const rowsByProbe = rowsBySession.map((rows) => groupBy(rows.get(session) ?? [], ({ probe }) => probe))
    const candidates = infos.map((info) => {
      const rows = rowsByProbe.map((byProbe) => byProbe.get(info.id) ?? [])
      return { session, info, rows, disputed: disputedViews(columns, rows) }
    })

    const summarized: { result: Result; text: string }[] = []
    for (const candidate of candidates.toSorted((a, b) => b.disputed.length - a.disputed.length)) {
      const entry = pool.within(limit, () => toEntry(candidate, texts.get(run.dir) ?? [], pool))
      if (!entry) continue
      entries.set(candidate.info, entry)
      for (const [column, rows] of candidate.rows.entries()) {
        for (const [repeat, { summary }] of rows.entries()) {
          const text = summary === undefined ? undefined : texts.get(columns[column]?.dir)?.[summary]
          const result = entry.results[column]?.[repeat]
          if (result && text !== undefined) summarized.push({ result, text })
        }
      }
    }
    for (const [text, users] of groupBy(summarized, (one) => one.text)) {
      const place = pool.within(limit, () => pool.add(excerpt(text, LONGEST_SUMMARY)))
      if (place === undefined) summariesLeftOut++
      else for (const { result } of users) result.summary = place
    }
  }
  const all = run.sessions.flatMap((session) => session.probes)
  const probes = all.flatMap((info) => entries.get(info) ?? [])
  const heads = columns.map(({ name, view, dir }) => ({ name, view, dir }))
  return {
    texts: pool.texts,
    columns: heads,
    probes,
    leftOut: whatIsLeftOut(all.length - probes.length, summariesLeftOut),
  }
}

function disputedViews(columns: readonly GridColumn[], rows: readonly GridRow[][]): number[] {
  const scored = columns.flatMap(({ view }, column) => {
    const value = mean(rows[column]?.map((row) => row.value) ?? [])
    return value === undefined ? [] : { view, value: value.toFixed(6) }
  })
  return [...groupBy(scored, ({ view }) => view)]
    .filter(([, cells]) => unique(cells.map(({ value }) => value)).length > 1)
    .map(([view]) => view)
}

function whatIsLeftOut(probes: number, summaries: number): string | undefined {
  const parts = [probes && plural(probes, 'probe'), summaries && plural(summaries, 'summary', 'summaries')]
  const what = parts.filter(Boolean).join(' and ')
  if (!what) return undefined
  return `To stay under 10 MB, this grid leaves out ${what}. Sessions share the room equally, and probes with a disagreement come first. The figures above cover every probe; probes.csv and "explain" have the rest.`
}
