/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import type { MetricName } from '../../../scoring/metrics.js'
import { labelOf } from '../../../store/arm.js'
import type { Run } from '../../../store/load-run.js'
import type { Manifest } from '../../../store/manifest.js'
import { NAMED_STRATEGIES } from '../../../strategies/named-strategies.js'
import { shownMetrics, shownTotals } from '../../run/summary-columns.js'
import { excerpt } from '../excerpt.js'
import { Name, Table } from '../parts.js'
import type { View } from '../view.js'
import { Legend, metricColumn, metricTitle, totalColumn, unpricedNote } from './columns.js'

const LONGEST_DESCRIPTION = 200
/** A strategy that searches with the question looks better than it is without `unprompted`. */
const BRIEF: MetricName[] = ['fidelity', 'unprompted', 'lost']

/** A line on each strategy: what it is, what it kept, and what that cost. */
export function Overview({ run, view }: { run: Run; view: View }): VNode {
  const { window, summaries, lookOf } = view
  const metrics = shownMetrics(summaries, 'page').filter(({ name }) => BRIEF.includes(name))
  const totals = shownTotals(summaries, window === undefined ? 'size' : 'price')
  const columns = [
    ...metrics.map((metric) => ({ ...metricColumn(metric, view), label: metricTitle(metric, view) })),
    ...totals.map((total) => ({ ...totalColumn(total), label: total.page.join(' ') })),
  ]
  const unpriced = window !== undefined && unpricedNote(summaries)
  return (
    <div class="overview">
      <Table
        head={['Strategy', 'What it keeps', ...columns.map(({ head }) => head)]}
        rows={summaries.map((arm) => ({
          head: <Name strategy={arm.strategy} lookOf={lookOf} />,
          cells: [
            <td>{excerpt(describe(run.manifest, labelOf(arm)), LONGEST_DESCRIPTION)}</td>,
            columns.map(({ label, cell }) => <td data-column={label}>{cell(arm)}</td>),
          ],
        }))}
      />
      <Legend view={view} metrics={metrics} note={unpriced} />
    </div>
  )
}

function describe({ settings, descriptions = {} }: Manifest, label: string): string {
  const { use = label, overrides = {} } = settings.strategies.find((one) => one.label === label) ?? {}
  const own = Object.hasOwn(descriptions, label) ? descriptions[label] : undefined
  const description =
    (own ?? NAMED_STRATEGIES.find(({ name }) => name === use)?.description) ||
    `Your own strategy${use === label ? '' : `: ${use}`}.`
  const set = Object.entries(overrides).map(([name, value]) => `${name} ${value}`)
  return set.length > 0 ? `${description} With ${set.join(', ')}.` : description
}
