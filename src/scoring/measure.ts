import type { Measure } from '../stats/clustered-mean.js'
import { pairedDifference, pooledShare } from '../stats/shares.js'
import type { Arm } from '../store/arm.js'
import type { ProbeRow } from '../store/load-run.js'
import type { ReplayRecord } from '../store/records.js'
import { addToGroup, sum } from '../support/collections.js'
import { METRICS, type MetricName } from './metrics.js'

export interface ArmRows extends Arm {
  rows: ProbeRow[]
  replays: ReplayRecord[]
}

/** The arm with only the rows that a metric is usually pooled over. */
export function pooled(arm: ArmRows, metric: MetricName): ArmRows {
  return { ...arm, rows: arm.rows.filter(METRICS[metric].over) }
}

/** A metric pooled over all these rows, whichever probes it is usually pooled over. Repeats are averaged first. */
export function measure(rows: readonly ProbeRow[], metric: MetricName = 'fidelity'): Measure | undefined {
  const { onlyWith } = METRICS[metric]
  if (onlyWith && !rows.some(onlyWith)) return undefined
  const [first] = rows
  // Reports ask thousands of times, and mostly of rows that have each probe once.
  if (
    rows.every((row) => row.repeat === first?.repeat && row.strategy === first.strategy && row.window === first.window)
  ) {
    const byCluster = new Map<string, number[]>()
    for (const row of rows) {
      const value = scoredValue(row, metric)
      if (value !== undefined) addToGroup(byCluster, row.cluster ?? row.session, Number(value))
    }
    return pooledShare([...byCluster.values()])
  }
  return pooledShare([...repeatsOf(rows, metric).values()].map((probes) => Array.from(probes.values(), meanOf)))
}

/** `a` less `b`, on the probes that both have. */
export function leadOf(
  a: readonly ProbeRow[],
  b: readonly ProbeRow[],
  metric: MetricName = 'fidelity',
  oneSided?: number,
): Measure | undefined {
  const others = repeatsOf(b, metric)
  const pairs = [...repeatsOf(a, metric)].map(([session, probes]) =>
    [...probes].flatMap(([probe, value]) => {
      const other = others.get(session)?.get(probe)
      return other ? { before: meanOf(other), after: meanOf(value) } : []
    }),
  )
  return pairedDifference(pairs, oneSided)
}

/** The values of each probe's repeats, by cluster of sessions and probe. */
function repeatsOf(rows: readonly ProbeRow[], metric: MetricName): Map<string, Map<string, number[]>> {
  const sessions = new Map<string, Map<string, number[]>>()
  for (const row of rows) {
    const value = scoredValue(row, metric)
    if (value === undefined) continue
    const [cluster, probe] = [row.cluster ?? row.session, row.cluster ? `${row.session}\0${row.probe}` : row.probe]
    const probes = sessions.get(cluster) ?? new Map<string, number[]>()
    sessions.set(cluster, probes)
    addToGroup(probes, probe, Number(value))
  }
  return sessions
}

/** A failure is unscored on every metric. */
function scoredValue(row: ProbeRow, metric: MetricName): number | boolean | undefined {
  return row.status === 'error' ? undefined : METRICS[metric].of(row)
}

function meanOf(repeats: readonly number[]): number {
  return sum(repeats) / repeats.length
}
