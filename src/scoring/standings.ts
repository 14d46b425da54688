import type { ProbeRow, Run } from '../store/load-run.js'
import { groupBy } from '../support/collections.js'
import type { ArmRows } from './measure.js'
import { isMined, type MetricName } from './metrics.js'
import { type ArmSummary, armSummaryOf, rowsByArm, summarizeRun } from './summarize-run.js'

/** Under this, a measure gives way to one with twice the probes. */
const ENOUGH_PROBES = 20

export type Entrant = ArmRows & ArmSummary

/** The arms of one window as a verdict compares them. */
export interface Standings {
  window?: number
  entrants: Entrant[]
  /** The measure that has the evidence. */
  metric: 'fidelity' | 'needed' | 'lost'
  /** Probes left out, since every arm still had their evidence word for word. */
  tooRecent: number
}

/** For each window, the real compactions first. */
export function standingsOf(run: Run): Standings[] {
  const byWindow = [...groupBy(run.manifest.arms, ({ window }) => window)].sort(([a = 0], [b = 0]) => a - b)
  return byWindow.map(([window]) => standingsAt(run, window))
}

export function standingsAt(run: Run, window: number | undefined): Standings {
  const summaries = summarizeRun(run)
  const all = rowsByArm(run).flatMap((arm, index) =>
    arm.window === window ? { ...arm, ...(summaries[index] as ArmSummary) } : [],
  )
  const recent = tooRecentIn(all.flatMap(({ rows }) => rows))
  const entrants = all.map((arm) => {
    if (recent.size === 0) return arm
    const { strategy, replays, errors } = arm
    const older = { strategy, window, replays, rows: arm.rows.filter(({ info }) => !recent.has(info)) }
    return { ...older, ...armSummaryOf(run, older), errors }
  })
  return { window, entrants, metric: leadingMetric(entrants, window), tooRecent: recent.size }
}

/** A dataset's probes were written to be old. Mined ones fall anywhere, and those that all still hold say nothing. */
function tooRecentIn(rows: readonly ProbeRow[]): Set<ProbeRow['info']> {
  if (rows.filter(isMined).length <= rows.length / 2) return new Set()
  const probes = new Set(rows.filter(({ evidenceKept }) => evidenceKept).map(({ info }) => info))
  for (const { info, evidenceKept } of rows) if (evidenceKept === false) probes.delete(info)
  return probes
}

function leadingMetric(entrants: readonly Entrant[], window: number | undefined): Standings['metric'] {
  const probes = (metric: MetricName): number => Math.max(0, ...entrants.map((arm) => arm[metric]?.probes ?? 0))
  // After a real compaction the agent could only use what it still had, so `needed` leans toward it.
  const scored = window !== undefined && probes('needed') > probes('fidelity') ? 'needed' : 'fidelity'
  const isThin = window === undefined || probes(scored) < ENOUGH_PROBES
  return isThin && probes('lost') > 2 * probes(scored) ? 'lost' : scored
}
