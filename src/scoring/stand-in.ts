// The extractive summarizer is no model, so what a strategy keeps with it is only the low end of a range.
import { EXTRACTIVE } from '../settings/model-settings.js'
import { budgetOf, strategyOf, summarizerOf } from '../store/arm.js'
import type { ProbeRow, Run } from '../store/load-run.js'
import { BUILT_IN } from '../strategies/built-in/index.js'
import type { ArmRows } from './measure.js'

/** Whether the arm's results rest on summaries by the stand-in. */
export function standsIn(run: Run, arm: ArmRows): boolean {
  return sessionsOnStandIn(run, arm).size > 0
}

/** The high end of the range: the arm's rows with every miss made good that a model's summary could have prevented. */
export function rowsAtBest(run: Run, arm: ArmRows): ProbeRow[] {
  const sessions = sessionsOnStandIn(run, arm)
  // Presets and users' code are played only once, so what is stored as their ceiling is no bound.
  const use = strategyOf(run.manifest.settings, arm)?.use
  const hasCeiling = BUILT_IN.some(({ name }) => name === use)
  return arm.rows.map((row) =>
    !sessions.has(row.session) || (hasCeiling && row.ceiling === false) ? row : madeGood(row),
  )
}

function sessionsOnStandIn({ manifest }: Run, arm: ArmRows): Set<string> {
  if (budgetOf(arm).kind === 'recorded' || summarizerOf(manifest.settings, arm) !== EXTRACTIVE) return new Set()
  // An arm that is held to the recorded size has no totals, and a function may summarise for a probe alone.
  const summarised = [
    ...arm.replays.filter(({ totals }) => totals?.summarizations),
    ...arm.rows.filter(({ summary, summariesSince }) => summary !== undefined || summariesSince),
  ]
  return new Set(summarised.map(({ session }) => session))
}

function madeGood(row: ProbeRow): ProbeRow {
  const where = <T>(own: unknown, best: T): T | undefined => (own === undefined ? undefined : best)
  return {
    ...row,
    value: where(row.value, 1),
    score: where(row.score, 1),
    retained: where(row.retained, true),
    unprompted: where(row.unprompted, true),
    fate: where(row.fate, 'kept' as const),
  }
}
