/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import type { ArmSummary } from '../../../scoring/aggregate/summarize-run.js'
import { labelOf } from '../../../store/arm.js'
import type { Run } from '../../../store/load-run.js'
import type { Manifest } from '../../../store/manifest.js'
import { NAMED_STRATEGIES } from '../../../strategies/named-strategies.js'
import { share } from '../../../text/figures.js'
import { shownTotals } from '../../run/summary-columns.js'
import { excerpt } from '../excerpt.js'
import { Name, Table, WithInterval } from '../parts.js'
import type { View } from '../view.js'

const LONGEST_DESCRIPTION = 200

/** A line on each strategy: what it is, what it kept, and what that cost. */
export function Overview({ run, view: { window, summaries, basis, lookOf } }: { run: Run; view: View }): VNode {
  const totals = shownTotals(summaries, window === undefined ? 'size' : 'price')
  const measures = [
    {
      head: [basis, ''],
      applies: (arm: ArmSummary) => arm.fidelity,
      cell: (arm: ArmSummary) => <WithInterval measure={arm.fidelity} />,
    },
    {
      head: ['Lost', 'of all details'],
      applies: (arm: ArmSummary) => arm.lost,
      cell: (arm: ArmSummary) => share(arm.lost?.mean),
    },
  ]
  const columns = [
    ...measures.filter(({ applies }) => summaries.some(applies)),
    ...totals.map(({ page, of, format }) => ({ head: page, cell: (arm: ArmSummary) => format(of(arm)) })),
  ]
  return (
    <div class="overview">
      <Table
        head={[
          'Strategy',
          'What it keeps',
          ...columns.map(({ head: [title, unit] }) => [title, <small>{unit}</small>]),
        ]}
        rows={summaries.map((arm) => ({
          head: <Name strategy={arm.strategy} lookOf={lookOf} />,
          cells: [
            <td>{excerpt(describe(run.manifest, labelOf(arm)), LONGEST_DESCRIPTION)}</td>,
            columns.map(({ head, cell }) => <td data-column={head.join(' ')}>{cell(arm)}</td>),
          ],
        }))}
      />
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
