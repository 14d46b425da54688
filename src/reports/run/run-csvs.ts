import { breakDown, DIMENSIONS } from '../../scoring/breakdown.js'
import { measure } from '../../scoring/measure.js'
import { METRIC_NAMES, METRICS, type Shares } from '../../scoring/metrics.js'
import { frontier, type Pairing, pairings } from '../../scoring/pairings.js'
import {
  type ArmSummary,
  type JudgeSummary,
  judgeSummaries,
  type ModelUsage,
  measuresOf,
  modelUsage,
  rowsByArm,
  summarizeRun,
} from '../../scoring/summarize-run.js'
import { sweepsOf } from '../../scoring/sweeps.js'
import { modelName } from '../../settings/model-settings.js'
import { type Arm, armKey, summarizerOf } from '../../store/arm.js'
import type { ProbeRow, Run } from '../../store/load-run.js'
import { type Loss, replayKey } from '../../store/records.js'
import { groupBy } from '../../support/collections.js'
import { type Columns, fields, toCsv } from '../document/to-csv.js'
import { sweepCsv } from '../sweep/sweep-csv.js'
import { metricColumns, WITH_COUNT, WITH_INTERVAL } from './metric-columns.js'

// A column that is given twice keeps its first place, so spreading these last adds only those of newer metrics.
const NEWER: Columns<ArmSummary> = { ...metricColumns(METRIC_NAMES, WITH_COUNT), ...fields('invalidOutputs') }
const BROKEN_DOWN = METRIC_NAMES.filter((name) => METRICS[name].brokenDown)

/** A run's CSV files, by name. */
export function runCsvs(run: Run): Record<string, string> {
  const files: Record<string, string> = {
    'summary.csv': toCsv(summarizeRun(run), {
      ...summaryColumns(run),
      unbeaten: (row) => frontier(run).find((arm) => armKey(arm) === armKey(row))?.unbeaten,
      ...NEWER,
    }),
    'sessions.csv': sessionsCsv(run),
    'probes.csv': toCsv(run.rows, PROBE),
    'breakdown.csv': breakdownCsv(run),
    'differences.csv': toCsv(pairings(run), PAIRING),
  }
  if (sweepsOf(run).length > 0) files['sweep.csv'] = sweepCsv(run)
  const usage = modelUsage(run)
  if (usage.length > 0) files['usage.csv'] = toCsv(usage, USAGE)
  const judges = judgeSummaries(run)
  if (judges.length > 0) files['judges.csv'] = toCsv(judges, JUDGE)
  return files
}

/** The summaries of several runs in one table, told apart by their `summarizer`, `reader` and `prompt` columns. */
export function matrixCsv(runs: readonly Run[]): string {
  const prompt = ({ manifest: { label } }: Run): Columns<ArmSummary> => (label ? { prompt: () => label } : {})
  const tables = runs.map((run) => toCsv(summarizeRun(run), { ...summaryColumns(run), ...NEWER, ...prompt(run) }))
  return tables.map((table, index) => (index === 0 ? table : table.slice(table.indexOf('\n') + 1))).join('')
}

/** The released columns, whose order is fixed. */
function summaryColumns({ basis, manifest }: Run): Columns<ArmSummary> {
  return {
    ...fields('strategy', 'window', 'sessions', 'probes', 'errors'),
    ...metricColumns(['fidelity'], WITH_INTERVAL),
    fidelity_basis: () => basis,
    ...metricColumns(['retained', 'evidenceKept', 'score'], ['mean']),
    ...fields('contextTokens', 'replayTokens', 'summarizations', 'summarizerTokens', 'totalTokens', 'costUsd'),
    ...fields('cachedReplayTokens', 'cachedCostUsd'),
    ...metricColumns(['fidelity', 'retained', 'evidenceKept', 'score'], ['probes']),
    ...metricColumns(['sameWords', 'reworded', 'needed', 'abstention'], WITH_COUNT),
    ...fields('refused', 'refusedTurns'),
    summarizer: (arm) => modelName(summarizerOf(manifest.settings, arm)),
    reader: () => manifest.settings.reader,
  }
}

function sessionsCsv(run: Run): string {
  const place = (key: Arm & { session: string }): string => replayKey({ ...key, repeat: 0 })
  const [rowsOf, replaysOf] = [groupBy(run.rows, place), groupBy(run.replays, place)]
  const rows = run.sessions.flatMap(({ session, turns, arms }) =>
    arms.map((arm) => {
      const key = place({ session, ...arm })
      return { session, turns, ...arm, ...measuresOf(run, rowsOf.get(key) ?? [], replaysOf.get(key) ?? []) }
    }),
  )
  return toCsv(rows, { ...fields('session', 'turns'), ...summaryColumns(run), ...NEWER })
}

function breakdownCsv(run: Run): string {
  const lines = rowsByArm(run).flatMap(({ strategy, window, rows }) =>
    DIMENSIONS.flatMap(({ name: by, of }) =>
      breakDown(rows, of).map(([group, members]) => ({
        // A spreadsheet would read "3-10" as a date.
        ...{ strategy, window, by, group: by === 'age' ? `${group} turns` : group },
        ...Object.fromEntries(BROKEN_DOWN.map((name) => [name, measure(members, name)])),
      })),
    ),
  )
  return toCsv<Arm & Shares & { by: string; group: string }>(lines, {
    ...fields('strategy', 'window', 'by', 'group'),
    ...metricColumns(['fidelity'], WITH_INTERVAL),
    ...metricColumns(BROKEN_DOWN, WITH_COUNT),
  })
}

/** Where `evidence_kept` is all that could be measured, lost evidence is the miss. */
function missOf({ miss, value, evidenceKept, loss }: ProbeRow): Loss | undefined {
  return value === undefined && evidenceKept === false ? loss : miss
}

const PROBE: Columns<ProbeRow> = {
  ...fields('session', 'probe', 'strategy', 'window', 'repeat'),
  kind: (row) => row.info.kind,
  age_turns: (row) => row.info.age,
  ...fields('status', 'retained', 'evidenceKept', 'score'),
  cause: (row) => missOf(row)?.cause,
  context_tokens: (row) => row.contextTokens,
  question: (row) => row.info.question,
  expected: (row) => row.info.answers.join(' | '),
  answer: (row) => row.answer,
  detail: (row) => missOf(row)?.detail ?? row.error,
  match_score: (row) => row.match,
  reworded: (row) => row.info.reworded,
  ...fields('compacted', 'summariesSince'),
  origin: (row) => row.info.origin,
  ...fields(...METRIC_NAMES.flatMap((name) => METRICS[name].field ?? [])),
  statement: (row) => row.info.statement,
  ...fields('passage'),
}

const PAIRING: Columns<Pairing> = {
  ...fields('strategy', 'window', 'against'),
  probes: (row) => row.difference.probes,
  difference: (row) => row.difference.mean,
  difference_low: (row) => row.difference.low,
  difference_high: (row) => row.difference.high,
  ...fields('winner', 'wins', 'ties', 'losses', 'withheld'),
}

const USAGE: Columns<ModelUsage> = {
  ...fields('role', 'model'),
  calls: ({ used }) => used.calls,
  input_tokens: ({ used }) => used.usage.input,
  cache_read_tokens: ({ used }) => used.usage.cacheRead,
  cache_write_tokens: ({ used }) => used.usage.cacheWrite,
  output_tokens: ({ used }) => used.usage.output,
  cut_replies: ({ used }) => used.cut,
  cost_usd: ({ used }) => used.usd,
  paid_calls: ({ paid }) => paid.calls,
  paid_usd: ({ paid }) => paid.usd,
}

const JUDGE = fields<JudgeSummary>('judge', 'verdicts', 'unreadable', 'meanMark', 'agreement', 'withinOne')
