import { breakDown, DIMENSIONS } from '../scoring/breakdown.js'
import { measure } from '../scoring/measure.js'
import type { MetricName, Shares } from '../scoring/metrics.js'
import { frontier, type Pairing, pairings } from '../scoring/pairings.js'
import {
  type ArmSummary,
  cachedTotalTokens,
  type JudgeSummary,
  judgeSummaries,
  type ModelUsage,
  measuresOf,
  modelUsage,
  rowsByArm,
  summarizeRun,
} from '../scoring/summarize-run.js'
import { SWEEP_METRICS, type Sweep, type SweepPoint, sweepsOf } from '../scoring/sweeps.js'
import { modelName } from '../settings/model-settings.js'
import { type Arm, armKey, summarizerOf } from '../store/arm.js'
import type { ProbeRow, Run } from '../store/load-run.js'
import { replayKey } from '../store/records.js'
import { groupBy, unique } from '../support/collections.js'
import { outcomeOf } from './outcome.js'
import { type Columns, csvPieces, fields, snakeCase, toCsv } from './render/csv.js'

const BROKEN_DOWN = ['fidelity', 'retained', 'evidenceKept', 'kept', 'unclear', 'lost'] as const

/** A run's CSV files, by name. */
export function runCsvs(run: Run): Record<string, Iterable<string>> {
  const unbeaten = (row: Arm): boolean | undefined => frontier(run).find((arm) => armKey(arm) === armKey(row))?.unbeaten
  const files: Record<string, Iterable<string>> = {
    'summary.csv': toCsv(summarizeRun(run), summaryColumns(run, { unbeaten })),
    'sessions.csv': sessionsCsv(run),
    'probes.csv': csvPieces(run.rows, PROBE),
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
  const tables = runs.map((run) => toCsv(summarizeRun(run), { ...summaryColumns(run), ...prompt(run) }))
  return tables.map((table, index) => (index === 0 ? table : table.slice(table.indexOf('\n') + 1))).join('')
}

/** In their released order: a new column goes last. `ranking` is what only summary.csv has. */
function summaryColumns({ basis, manifest }: Run, ranking: Columns<Arm> = {}): Columns<ArmSummary> {
  return {
    ...fields('strategy', 'window', 'sessions', 'probes', 'errors'),
    ...shareColumns(['fidelity'], WITH_INTERVAL),
    fidelity_basis: () => basis,
    ...shareColumns(['retained', 'evidenceKept', 'score'], ['mean']),
    ...fields('contextTokens', 'replayTokens', 'summarizations', 'summarizerTokens', 'totalTokens', 'costUsd'),
    ...fields('cachedReplayTokens', 'cachedCostUsd'),
    ...shareColumns(['fidelity', 'retained', 'evidenceKept', 'score'], ['probes']),
    ...shareColumns(['sameWords', 'reworded', 'needed', 'abstention'], WITH_COUNT),
    ...fields('refused', 'refusedTurns'),
    summarizer: (arm) => modelName(summarizerOf(manifest.settings, arm)),
    reader: () => manifest.settings.reader,
    ...ranking,
    ...shareColumns(['unprompted', 'kept', 'unclear', 'lost', 'ceiling', 'besideStale'], WITH_COUNT),
    ...fields('invalidOutputs'),
    ...shareColumns(['needed', 'lost', 'unprompted'], ['low', 'high']),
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
  return toCsv(rows, { ...fields('session', 'turns'), ...summaryColumns(run) })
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
    ...shareColumns(['fidelity'], [...WITH_INTERVAL, 'probes']),
    ...shareColumns(BROKEN_DOWN.slice(1), WITH_COUNT),
  })
}

type SweepRow = SweepPoint & { sweep: Sweep }

/** A row for each value of each sweep. The parameters' columns come last, since they differ from run to run. */
function sweepCsv(run: Run): string {
  const sweeps = sweepsOf(run)
  const lines = sweeps.flatMap((sweep) => sweep.points.map((point) => ({ ...point, sweep })))
  const columns: Columns<SweepRow> = {
    sweep: ({ sweep }) => sweep.label,
    ...fields('strategy', 'window', 'sessions', 'errors', 'refused', 'refusedTurns'),
    ...shareColumns(['fidelity', 'kept', 'unclear', 'lost', 'needed'], [...WITH_INTERVAL, 'probes']),
    ...fields('contextTokens', 'totalTokens'),
    cached_total_tokens: cachedTotalTokens,
    ...fields('summarizations', 'costUsd', 'cachedCostUsd'),
    summarizer: (arm) => modelName(summarizerOf(run.manifest.settings, arm)),
  }
  for (const metric of SWEEP_METRICS) {
    columns[`${metric}_behind`] = (line) => {
      const ranking = line.sweep.rankings.find((one) => one.metric === metric)
      const isWithheld = ranking?.withheld.some(({ point }) => point.strategy === line.strategy)
      if (isWithheld || line[metric]?.low === undefined) return undefined
      return ranking?.behind.some(({ strategy }) => strategy === line.strategy)
    }
  }
  for (const name of unique(sweeps.flatMap(({ parameters }) => parameters))) {
    columns[`parameter_${name}`] = ({ values }) => values[name]
  }
  return toCsv(lines, columns)
}

const PROBE: Columns<ProbeRow> = {
  ...fields('session', 'probe', 'strategy', 'window', 'repeat'),
  kind: (row) => row.info.kind,
  age_turns: (row) => row.info.age,
  ...fields('status', 'retained', 'evidenceKept', 'score'),
  cause: (row) => outcomeOf(row).why?.cause,
  context_tokens: (row) => row.contextTokens,
  question: (row) => row.info.question,
  expected: (row) => row.info.answers.join(' | '),
  answer: (row) => row.answer,
  detail: (row) => outcomeOf(row).why?.detail ?? row.error,
  match_score: (row) => row.match,
  reworded: (row) => row.info.reworded,
  ...fields('compacted', 'summariesSince'),
  origin: (row) => row.info.origin,
  ...fields('unprompted', 'fate', 'besideStale'),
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

type Part = 'mean' | 'low' | 'high' | 'probes'

export const WITH_INTERVAL: readonly Part[] = ['mean', 'low', 'high']
export const WITH_COUNT: readonly Part[] = ['mean', 'probes']

/** For each metric in turn, those of `retained`, `retained_low`, `retained_high` and `retained_probes` asked for. */
export function shareColumns(names: readonly MetricName[], parts: readonly Part[]): Columns<Shares> {
  const columns: Columns<Shares> = {}
  for (const name of names) {
    for (const part of parts) {
      const column = snakeCase(part === 'mean' ? name : `${name}_${part}`)
      columns[column] = (row) => row[name]?.[part] ?? (part === 'probes' ? 0 : undefined)
    }
  }
  return columns
}
