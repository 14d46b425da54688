import { clusteredMean, type Estimate, type Interval, intervalOf } from '../../stats/clustered-mean.js'
import type { ProbeRow } from '../../store/load-run.js'

/** An estimate with its 95% interval, where there are sessions enough for one. */
export type Measure = Estimate & Partial<Interval>

export type Metric = (row: ProbeRow) => number | boolean | undefined

const byValue: Metric = (row) => row.value

export function isQuestion(row: ProbeRow): boolean {
  return row.group === 'question'
}

/** A share pooled over the probes to which the metric applies. A probe's repeats are averaged first. */
export function measure(rows: readonly ProbeRow[], metric: Metric = byValue): Measure | undefined {
  const sessions = [...probeMeans(rows, metric).values()].map((probes) => Array.from(probes.values(), meanOf))
  return withInterval(clusteredMean(sessions), 0)
}

/** `a` less `b`, on the probes that both have. */
export function pairedDifference(
  a: readonly ProbeRow[],
  b: readonly ProbeRow[],
  metric: Metric = byValue,
): Measure | undefined {
  const others = probeMeans(b, metric)
  const differences = [...probeMeans(a, metric)].map(([session, probes]) =>
    [...probes].flatMap(([probe, value]) => {
      const other = others.get(session)?.get(probe)
      return other === undefined ? [] : meanOf(value) - meanOf(other)
    }),
  )
  return withInterval(clusteredMean(differences), -1)
}

function probeMeans(rows: readonly ProbeRow[], metric: Metric): Map<string, Map<string, Running>> {
  const sessions = new Map<string, Map<string, Running>>()
  for (const row of rows) {
    const value = metric(row)
    if (value === undefined) continue
    let probes = sessions.get(row.session)
    if (!probes) {
      probes = new Map()
      sessions.set(row.session, probes)
    }
    const { total = 0, repeats = 0 } = probes.get(row.probe) ?? {}
    probes.set(row.probe, { total: total + Number(value), repeats: repeats + 1 })
  }
  return sessions
}

interface Running {
  total: number
  repeats: number
}

function meanOf({ total, repeats }: Running): number {
  return total / repeats
}

function withInterval(estimate: Estimate | undefined, least: number): Measure | undefined {
  const interval = intervalOf(estimate)
  if (!estimate || !interval) return estimate
  // Sessions that all agree show no spread, but a few probes can agree by luck: this is the exact bound for that.
  const luck = (estimate.standardError ?? 0) < 1e-12 ? (1 - least) * (1 - 0.025 ** (1 / estimate.probes)) : 0
  return { ...estimate, low: Math.max(least, interval.low - luck), high: Math.min(1, interval.high + luck) }
}
