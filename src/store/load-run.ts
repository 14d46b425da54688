import { NEEDED } from '../sessions/session.js'
import { clusterFinder } from '../sessions/shared-history.js'
import { mean } from '../support/collections.js'
import { applyPrices } from './costs.js'
import { isInShard, type Manifest, readManifest } from './manifest.js'
import {
  isMiss,
  type Loss,
  type ProbeInfo,
  type ProbeRecord,
  probeKey,
  type ReplayKey,
  type ReplayRecord,
  replayKey,
  type SessionRecord,
  type SpendRecord,
  TOP_MARK,
  type VerdictRecord,
  verdictKey,
} from './records.js'
import { Results } from './run-log.js'

/** `needed`, statement and abstention probes are reported apart from fidelity. */
type ProbeGroup = 'question' | 'needed' | 'statement' | 'abstention'

/** One probe under one strategy, window and repeat. A metric that does not apply is absent. */
export interface ProbeRow extends ProbeRecord {
  info: ProbeInfo
  group: ProbeGroup
  /** An earlier session whose history this one shares. The two count as one in an interval. */
  cluster?: string
  /** By the judges where there are any, else `match`. */
  score?: number
  /** What the probe is judged by, 0 to 1: `score` with a reader, `retained` without one and for `needed` probes. A statement has none. */
  value?: number
  /** Why it was missed, where it was. */
  miss?: Loss
}

/** A stored run. Everything is in a fixed order: by session, window, strategy, repeat and probe. */
export interface Run {
  dir: string
  manifest: Manifest
  basis: 'score' | 'retained'
  sessions: SessionRecord[]
  /** What has not run yet stands in these two as an error. */
  replays: ReplayRecord[]
  rows: ProbeRow[]
  verdicts: VerdictRecord[]
  spend: SpendRecord[]
  warnings: string[]
  /** Sessions that have not been begun. */
  unstarted: Manifest['sessions']
  complete: boolean
}

const NOT_RUN = { status: 'error', error: 'It has not run yet.' } as const
const UNSCORED = { retained: undefined, unprompted: undefined, evidenceKept: undefined, fate: undefined }

export async function loadRun(dir: string): Promise<Run> {
  return toRun(dir, readManifest(dir), await Results.read(dir))
}

export function toRun(dir: string, manifest: Manifest, results: Results): Run {
  applyPrices(results, manifest.settings)
  const { reader, judges, repeats } = manifest.settings
  const basis = reader ? 'score' : 'retained'
  const wanted = manifest.sessions.filter((_, index) => isInShard(index, manifest.shard))
  const sessions = wanted.flatMap(({ id }) => results.sessions.get(id) ?? [])
  const replays: ReplayRecord[] = []
  const rows: ProbeRow[] = []
  const verdicts = new Set<VerdictRecord>()

  const clusterOf = clusterFinder(manifest.sharedHistory)

  for (const { session, arms, probes } of sessions) {
    const cluster = clusterOf(session)
    for (const arm of arms) {
      for (let repeat = 1; repeat <= repeats; repeat++) {
        const key: ReplayKey = { session, ...arm, repeat }
        replays.push(results.replays.get(replayKey(key)) ?? { type: 'replay', ...key, ...NOT_RUN })
        for (const info of probes) {
          const place = { ...key, probe: info.id }
          const record = results.probes.get(probeKey(place)) ?? { type: 'probe', ...place, ...NOT_RUN }
          const given = judges.map((judge) => results.verdicts.get(verdictKey({ ...place, judge })))
          for (const verdict of given) if (verdict) verdicts.add(verdict)
          const row = toRow(record, info, given, basis)
          if (cluster !== session) row.cluster = cluster
          rows.push(row)
        }
      }
    }
  }

  const unstarted = wanted.filter(({ id }) => !results.sessions.has(id))
  const complete = unstarted.length === 0 && [...rows, ...replays].every(({ status }) => status !== 'error')
  const logged = { verdicts: [...verdicts], spend: results.spend, warnings: [...results.warnings] }
  return { dir, manifest, basis, sessions, replays, rows, ...logged, unstarted, complete }
}

function toRow(
  record: ProbeRecord,
  info: ProbeInfo,
  verdicts: readonly (VerdictRecord | undefined)[],
  basis: Run['basis'],
): ProbeRow {
  const group = groupOf(info)
  const row: ProbeRow = { ...record, info, group, score: record.match }
  if (verdicts.length > 0 && record.answer !== undefined) {
    const failure = verdicts.map((verdict) => (verdict ? verdict.error : 'It has not been judged yet.')).find(Boolean)
    const marks = verdicts.map((verdict) => verdict?.marks?.find(([strategy]) => strategy === record.strategy)?.[1])
    const mark = failure ? undefined : mean(marks)
    row.score = mark === undefined ? undefined : mark / TOP_MARK
    if (failure) Object.assign(row, { status: 'error', error: failure, ...UNSCORED })
  }
  const retained = row.retained === undefined ? undefined : Number(row.retained)
  const wasRead = basis === 'score' && group !== 'needed'
  row.value = wasRead ? row.score : retained
  if (row.value !== undefined && isMiss(row.value))
    row.miss = wasRead && row.fate === 'kept' ? readersFault(row) : (row.loss ?? readersFault(row))
  return row
}

function groupOf({ kind, statement, answers }: ProbeInfo): ProbeGroup {
  if (statement !== undefined) return 'statement'
  if (kind === NEEDED) return 'needed'
  return answers.length === 0 ? 'abstention' : 'question'
}

function readersFault({ group, retained, evidenceKept, fate }: ProbeRow): Loss {
  if (group === 'abstention') return { cause: 'misread', detail: 'The history does not say, and the reader answered.' }
  if (retained || evidenceKept || fate === 'kept')
    return { cause: 'misread', detail: 'It was in the context, and the reader got it wrong.' }
  return { cause: 'unknown', detail: 'The probe names no evidence to look for.' }
}
