import type { MetricName, Shares } from '../../scoring/metrics.js'
import { type Columns, snakeCase } from '../document/to-csv.js'

type Part = 'mean' | 'low' | 'high' | 'probes'

export const WITH_INTERVAL: readonly Part[] = ['mean', 'low', 'high']
export const WITH_COUNT: readonly Part[] = ['mean', 'probes']

/** For each metric in turn, those of `retained`, `retained_low`, `retained_high` and `retained_probes` asked for. */
export function metricColumns(names: readonly MetricName[], parts: readonly Part[]): Columns<Shares> {
  const columns: Columns<Shares> = {}
  for (const name of names) {
    for (const part of parts) {
      const column = snakeCase(part === 'mean' ? name : `${name}_${part}`)
      columns[column] = (row) => row[name]?.[part] ?? (part === 'probes' ? 0 : undefined)
    }
  }
  return columns
}
