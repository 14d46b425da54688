import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Probe, Session } from '../../src/sessions/session.js'
import { COMMITTED_SET, heldOutSessions, type LabelRow, readLabelRows } from '../real-compact/committed-set.js'

/** A row of labels.csv, with its probe. */
export interface Label extends Pick<LabelRow, 'kind' | 'priority' | 'evidence' | 'label'> {
  probe: Probe
  /** Which compaction of the session, from 1. */
  compaction: number
  compactionsSince: number
  /** The evidence's words for it, and the summary's. The committed labels have neither. */
  quote?: string
  where?: string
}

export interface LabelledSession {
  session: Session
  /** No rule is tuned on these. */
  heldOut: boolean
  labels: Label[]
}

export function labelledFile(data: string): string {
  return join(data, 'real-compactions', 'labelled.jsonl')
}

/**
 * The labelled sessions in the order of their ids, of which every third is held out. The labels are those beside
 * the sessions, or else the committed ones.
 */
export function readLabelled(data: string): LabelledSession[] {
  const beside = join(data, 'real-compactions')
  const rows = readLabelRows(existsSync(join(beside, 'labels.csv')) ? beside : COMMITTED_SET)
  const heldOut = heldOutSessions(rows)
  return readFileSync(labelledFile(data), 'utf8')
    .trim()
    .split('\n')
    .map((line): Session => JSON.parse(line))
    .sort((a, b) => (a.id < b.id ? -1 : 1))
    .map((session) => ({
      session,
      heldOut: heldOut.has(session.id),
      labels: rows.filter((row) => row.session === session.id).flatMap((row) => toLabel(row, session)),
    }))
}

/** Nothing for a probe that the build left out, which it has named. */
function toLabel({ session: _, compactions_since, ...row }: LabelRow, session: Session): Label | [] {
  const probe = session.probes?.find(({ id }) => id === row.probe)
  if (!probe) return []
  return { ...row, probe, compaction: Number(row.compaction), compactionsSince: Number(compactions_since) }
}
