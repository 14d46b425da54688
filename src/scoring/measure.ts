import type { ProbeRow } from '../store/load-run.js'
import { groupBy, mean } from '../support/collections.js'
import { clusteredMean, type Estimate, type Interval, intervalOf } from './clustered-mean.js'

/** An estimate with its 95% interval, where there are sessions enough for one. */
export type Measure = Estimate & Partial<Interval>

export type Metric = (row: ProbeRow) => number | boolean | undefined

export const byValue: Metric = (row) => row.value

export function isQuestion(row: ProbeRow): boolean {
  return row.group === 'question'
}

/** A share pooled over the probes to which the metric applies. A probe's repeats are averaged first. */
export function measure(rows: readonly ProbeRow[], metric: Metric = byValue): Measure | undefined {
  const sessions = [...probeMeans(rows, metric).values()].map((probes) => [...probes.values()])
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
      return other === undefined ? [] : value - other
    }),
  )
  return withInterval(clusteredMean(differences), -1)
}

function probeMeans(rows: readonly ProbeRow[], metric: Metric): Map<string, Map<string, number>> {
  const sessions = new Map<string, Map<string, number>>()
  const scored = rows.filter((row) => metric(row) !== undefined)
  for (const [session, ofSession] of groupBy(scored, (row) => row.session)) {
    const probes = new Map<string, number>()
    for (const [probe, repeats] of groupBy(ofSession, (row) => row.probe)) {
      probes.set(probe, mean(repeats.map((row) => Number(metric(row)))) ?? 0)
    }
    sessions.set(session, probes)
  }
  return sessions
}

function withInterval(estimate: Estimate | undefined, least: number): Measure | undefined {
  const interval = intervalOf(estimate)
  if (!estimate || !interval) return estimate
  return { ...estimate, low: Math.max(least, interval.low), high: Math.min(1, interval.high) }
}
