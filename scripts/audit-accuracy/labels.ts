import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import type { Probe, Session } from '../../src/sessions/session.js'

/** A row of labels.csv, with its probe. */
export interface Label {
  probe: Probe
  /** Which compaction of the session, from 1. */
  compaction: number
  compactionsSince: number
  kind: string
  priority: 'must' | 'minor'
  evidence: string
  quote: string
  label: 'kept' | 'partly' | 'absent'
  /** The summary's words for it. */
  where: string
}

export interface LabelledSession {
  session: Session
  /** No rule is tuned on these. */
  heldOut: boolean
  labels: Label[]
}

type Row = Omit<Label, 'probe' | 'compaction' | 'compactionsSince'> &
  Record<'session' | 'probe' | 'compaction' | 'compactions_since', string>

export function labelledFile(data: string): string {
  return join(data, 'real-compactions', 'labelled.jsonl')
}

/** The labelled sessions in the order of their ids, of which every third is held out. */
export function readLabelled(data: string): LabelledSession[] {
  const rows = parse<Row>(readFileSync(join(data, 'real-compactions', 'labels.csv')), { columns: true })
  return readFileSync(labelledFile(data), 'utf8')
    .trim()
    .split('\n')
    .map((line): Session => JSON.parse(line))
    .sort((a, b) => (a.id < b.id ? -1 : 1))
    .map((session, index) => ({
      session,
      heldOut: index % 3 === 2,
      labels: rows.filter((row) => row.session === session.id).map((row) => toLabel(row, session)),
    }))
}

function toLabel({ session: _, compactions_since, ...row }: Row, session: Session): Label {
  const probe = session.probes?.find(({ id }) => id === row.probe)
  if (!probe) throw new Error(`labels.csv names probe ${row.probe}, which session ${session.id} does not have.`)
  return { ...row, probe, compaction: Number(row.compaction), compactionsSince: Number(compactions_since) }
}
