import { breakDown, DIMENSIONS, type Dimension } from '../../scoring/aggregate/breakdown.js'
import { type JudgeSummary, judgeSummaries } from '../../scoring/aggregate/judge-agreement.js'
import { type Measure, measure } from '../../scoring/aggregate/measure.js'
import { type ModelUsage, modelUsage } from '../../scoring/aggregate/model-usage.js'
import { frontier, type Pairing, pairings } from '../../scoring/aggregate/pairings.js'
import { type ArmSummary, measuresOf, rowsByArm, summarizeRun } from '../../scoring/aggregate/summarize-run.js'
import { type Arm, armKey } from '../../store/arm.js'
import type { ProbeRow, Run } from '../../store/load-run.js'
import { ceilingsOf } from '../../store/manifest.js'
import { type Loss, replayKey } from '../../store/records.js'
import { groupBy } from '../../support/collections.js'
import { type Columns, toCsv } from '../document/to-csv.js'

const ARM: Columns<Arm> = { strategy: (row) => row.strategy, window: (row) => row.window }

/** A run's CSV files, by name. */
export function runCsvs(run: Run): Record<string, string> {
  const summaries = summarizeRun(run)
  const unbeaten = new Set(frontier(run, summaries).map(armKey))
  const competes = ({ strategy, fidelity, window, totalTokens }: ArmSummary): boolean =>
    ![fidelity, window, totalTokens].includes(undefined) && !ceilingsOf(run.manifest).includes(strategy)
  const files: Record<string, string> = {
    'summary.csv': toCsv(summaries, {
      ...summaryColumns(run),
      unbeaten: (row) => (competes(row) ? unbeaten.has(armKey(row)) : undefined),
    }),
    'sessions.csv': sessionsCsv(run),
    'probes.csv': toCsv(run.rows, PROBE),
    'breakdown.csv': breakdownCsv(run),
    'differences.csv': toCsv(pairings(run), PAIRING),
  }
  const usage = modelUsage(run)
  if (usage.length > 0) files['usage.csv'] = toCsv(usage, USAGE)
  if (run.manifest.settings.judges.length > 0) files['judges.csv'] = toCsv(judgeSummaries(run), JUDGE)
  return files
}

/** The summaries of several runs in one table, told apart by their `summarizer` and `reader` columns. */
export function matrixCsv(runs: readonly Run[]): string {
  const tables = runs.map((run) => toCsv(summarizeRun(run), summaryColumns(run)))
  return tables.map((table, index) => (index === 0 ? table : table.slice(table.indexOf('\n') + 1))).join('')
}

function summaryColumns({ basis, manifest }: Run): Columns<ArmSummary> {
  return {
    ...ARM,
    sessions: (row) => row.sessions,
    probes: (row) => row.probes,
    errors: (row) => row.errors,
    fidelity: (row) => row.fidelity?.mean,
    fidelity_low: (row) => row.fidelity?.low,
    fidelity_high: (row) => row.fidelity?.high,
    fidelity_basis: () => basis,
    retained: (row) => row.retained?.mean,
    evidence_kept: (row) => row.evidenceKept?.mean,
    score: (row) => row.score?.mean,
    context_tokens: (row) => row.contextTokens,
    replay_tokens: (row) => row.replayTokens,
    summarizations: (row) => row.summarizations,
    summarizer_tokens: (row) => row.summarizerTokens,
    total_tokens: (row) => row.totalTokens,
    cost_usd: (row) => row.costUsd,
    cached_replay_tokens: (row) => row.cachedReplayTokens,
    cached_cost_usd: (row) => row.cachedCostUsd,
    fidelity_probes: (row) => row.fidelity?.probes ?? 0,
    retained_probes: (row) => row.retained?.probes ?? 0,
    evidence_kept_probes: (row) => row.evidenceKept?.probes ?? 0,
    score_probes: (row) => row.score?.probes ?? 0,
    ...counted('same_words', (row) => row.sameWords),
    ...counted('reworded', (row) => row.reworded),
    ...counted('needed', (row) => row.needed),
    ...counted('abstention', (row) => row.abstention),
    refused: (row) => row.refused,
    refused_turns: (row) => row.refusedTurns,
    summarizer: () => manifest.settings.summarizer,
    reader: () => manifest.settings.reader,
  }
}

function counted(name: string, of: (row: ArmSummary) => Measure | undefined): Columns<ArmSummary> {
  return { [name]: (row) => of(row)?.mean, [`${name}_probes`]: (row) => of(row)?.probes ?? 0 }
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
  return toCsv(rows, { session: (row) => row.session, turns: (row) => row.turns, ...summaryColumns(run) })
}

function breakdownCsv(run: Run): string {
  const rows = rowsByArm(run).flatMap((arm) =>
    (Object.keys(DIMENSIONS) as Dimension[]).flatMap((by) =>
      [...breakDown(arm.rows, by)].map(([group, members]) => ({
        ...{ strategy: arm.strategy, window: arm.window, by, group },
        fidelity: measure(members),
        retained: measure(members, (row) => row.retained),
        evidenceKept: measure(members, (row) => row.evidenceKept),
      })),
    ),
  )
  return toCsv(rows, {
    ...ARM,
    by: (row) => row.by,
    // A spreadsheet would read "3-10" as a date.
    group: (row) => (row.by === 'age' ? `${row.group} turns` : row.group),
    fidelity: (row) => row.fidelity?.mean,
    fidelity_low: (row) => row.fidelity?.low,
    fidelity_high: (row) => row.fidelity?.high,
    fidelity_probes: (row) => row.fidelity?.probes ?? 0,
    retained: (row) => row.retained?.mean,
    retained_probes: (row) => row.retained?.probes ?? 0,
    evidence_kept: (row) => row.evidenceKept?.mean,
    evidence_kept_probes: (row) => row.evidenceKept?.probes ?? 0,
  })
}

/** Where `evidence_kept` is all that could be measured, lost evidence is the miss. */
function missOf({ miss, value, evidenceKept, loss }: ProbeRow): Loss | undefined {
  return value === undefined && evidenceKept === false ? loss : miss
}

const PROBE: Columns<ProbeRow> = {
  session: (row) => row.session,
  probe: (row) => row.probe,
  ...ARM,
  repeat: (row) => row.repeat,
  kind: (row) => row.info.kind,
  age_turns: (row) => row.info.age,
  status: (row) => row.status,
  retained: (row) => row.retained,
  evidence_kept: (row) => row.evidenceKept,
  score: (row) => row.score,
  cause: (row) => missOf(row)?.cause,
  context_tokens: (row) => row.contextTokens,
  question: (row) => row.info.question,
  expected: (row) => row.info.answers.join(' | '),
  answer: (row) => row.answer,
  detail: (row) => missOf(row)?.detail ?? row.error,
  match_score: (row) => row.match,
  reworded: (row) => row.info.reworded,
  compacted: (row) => row.compacted,
  summaries_since: (row) => row.summariesSince,
  origin: (row) => row.info.origin,
}

const PAIRING: Columns<Pairing> = {
  ...ARM,
  against: (row) => row.against,
  probes: (row) => row.difference.probes,
  difference: (row) => row.difference.mean,
  difference_low: (row) => row.difference.low,
  difference_high: (row) => row.difference.high,
  winner: (row) => row.winner,
  wins: (row) => row.wins,
  ties: (row) => row.ties,
  losses: (row) => row.losses,
}

const USAGE: Columns<ModelUsage> = {
  role: (row) => row.role,
  model: (row) => row.model,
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

const JUDGE: Columns<JudgeSummary> = {
  judge: (row) => row.judge,
  verdicts: (row) => row.verdicts,
  unreadable: (row) => row.unreadable,
  mean_mark: (row) => row.meanMark,
  agreement: (row) => row.agreement,
  within_one: (row) => row.withinOne,
}
