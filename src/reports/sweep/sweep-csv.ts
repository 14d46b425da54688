import { cachedTotalTokens } from '../../scoring/summarize-run.js'
import { SWEEP_METRICS, type Sweep, type SweepPoint, sweepsOf } from '../../scoring/sweeps.js'
import { modelName } from '../../settings/model-settings.js'
import { summarizerOf } from '../../store/arm.js'
import type { Run } from '../../store/load-run.js'
import { unique } from '../../support/collections.js'
import { type Columns, fields, toCsv } from '../document/to-csv.js'
import { metricColumns, WITH_INTERVAL } from '../run/metric-columns.js'

type Line = SweepPoint & { sweep: Sweep }

/** A row for each value of each sweep. The parameters' columns come last, since they differ from run to run. */
export function sweepCsv(run: Run): string {
  const sweeps = sweepsOf(run)
  const lines = sweeps.flatMap((sweep) => sweep.points.map((point) => ({ ...point, sweep })))
  const columns: Columns<Line> = {
    sweep: ({ sweep }) => sweep.label,
    ...fields('strategy', 'window', 'sessions', 'errors', 'refused', 'refusedTurns'),
    ...metricColumns(['fidelity', 'kept', 'unclear', 'lost', 'needed'], [...WITH_INTERVAL, 'probes']),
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
