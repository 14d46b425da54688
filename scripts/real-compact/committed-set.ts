import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { parse } from 'csv-parse/sync'
import type { Probe } from '../../src/sessions/session.js'
import { unique } from '../../src/support/collections.js'

/** The part of the real-compactions set that may be published: no word of a transcript but the short answers. */
export const COMMITTED_SET = fileURLToPath(new URL('../../datasets/real-compactions', import.meta.url))

export type Source = Record<'session' | 'repo' | 'commit' | 'path', string>
export type Question = Probe & { session: string }

export interface LabelRow
  extends Record<'session' | 'probe' | 'compaction' | 'compactions_since' | 'kind' | 'evidence', string> {
  priority: 'must' | 'minor'
  label: 'kept' | 'partly' | 'absent'
}

export function readRows<Row>(file: string): Row[] {
  return parse<Row>(readFileSync(file), { columns: true, bom: true })
}

export function readSources(set = COMMITTED_SET): Source[] {
  return readRows(join(set, 'sources.csv'))
}

export function readLabelRows(set = COMMITTED_SET): LabelRow[] {
  return readRows(join(set, 'labels.csv'))
}

/** Every third by id. They are counted among the labels, so that a session missing from a built set moves no other. */
export function heldOutSessions(labels: readonly LabelRow[]): Set<string> {
  const ids = unique(labels.map(({ session }) => session)).sort()
  return new Set(ids.filter((_, index) => index % 3 === 2))
}

export function readQuestions(set = COMMITTED_SET): Question[] {
  const lines = readFileSync(join(set, 'questions.jsonl'), 'utf8').trim().split('\n')
  return lines.map((line) => ({ ...JSON.parse(line), origin: 'model-labelled' }))
}
