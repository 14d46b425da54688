/** @jsxRuntime automatic @jsxImportSource preact */

import type { VNode } from 'preact'
import { pairingOf } from '../../../scoring/pairings.js'
import { unique } from '../../../support/collections.js'
import { count, signed, UNKNOWN } from '../../../text/figures.js'
import { WHY_NO_WINNER } from '../../run/findings.js'
import { shownMetrics, shownTotals } from '../../run/summary-columns.js'
import { CACHED_TOKENS, CONTEXT_TOKENS, CostPlot, TOTAL_TOKENS } from '../charts/cost-plot.js'
import { Chart } from '../charts/frame.js'
import { Name, Section, Table, WithInterval } from '../parts.js'
import type { View } from '../view.js'
import { type FigureColumn, Legend, metricColumn, totalColumn, unpricedNote } from './columns.js'

export function Tradeoff({ window, summaries, basis, lookOf }: View): VNode | null {
  const [costs, note] =
    window === undefined
      ? [[CONTEXT_TOKENS], 'Each strategy may use as many tokens as the real agent had at that point.']
      : [[TOTAL_TOKENS, CACHED_TOKENS], 'The second chart weighs each token by what a prompt cache charges for it.']
  if (!summaries.some((arm) => arm.fidelity && costs.some(({ of }) => of(arm)))) return null
  const bars = summaries.some(({ fidelity }) => fidelity?.low !== undefined) ? '; bars are 95% intervals' : ''
  return (
    <Section title="Fidelity against tokens" caption={`Up and left is better${bars}. ${note}`}>
      <div class="pair">
        {costs.map((cost) => (
          <Chart
            label={`${basis} against ${cost.title.toLowerCase()}. The next table has the figures.`}
            series={summaries.length}
            draw={(size) => <CostPlot {...size} {...{ cost, costs, basis, lookOf }} arms={summaries} />}
          />
        ))}
      </div>
    </Section>
  )
}

export function Results(view: View): VNode | null {
  const metrics = shownMetrics(view.summaries, 'page')
  if (metrics.length === 0) return null
  return (
    <Section title="Results" caption="Shares from 0 to 1. n counts the probes behind a figure.">
      <Figures view={view} columns={metrics.map((metric) => metricColumn(metric, view))} />
      <Legend view={view} metrics={metrics} />
    </Section>
  )
}

export function Costs(view: View): VNode | null {
  const totals = shownTotals(view.summaries)
  if (totals.length === 0) return null
  const note =
    view.window === undefined
      ? 'A strategy that is held to the recorded size has a budget only at the probes, and so no total.'
      : unpricedNote(view.summaries)
  return (
    <Section
      title="Cost"
      caption={`Totals are for one replay of every session, the summarizer’s tokens included. ${note ?? ''}`}
    >
      <Figures view={view} columns={totals.map(totalColumn)} />
    </Section>
  )
}

function Figures({ view: { summaries, lookOf }, columns }: { view: View; columns: FigureColumn[] }): VNode {
  return (
    <Table
      head={['Strategy', ...columns.map(({ head }) => head)]}
      rows={summaries.map((arm) => ({
        head: <Name strategy={arm.strategy} lookOf={lookOf} />,
        cells: columns.map(({ cell }) => <td>{cell(arm)}</td>),
      }))}
    />
  )
}

export function Differences({ summaries, pairs, lookOf }: View): VNode | null {
  if (pairs.length === 0) return null
  const ranking = summaries
    .filter(({ fidelity }) => fidelity)
    .sort((a, b) => (b.fidelity?.mean ?? 0) - (a.fidelity?.mean ?? 0))
    .map(({ strategy }) => strategy)
  const lowestFirst = ranking.slice(1).reverse()
  const sizes = unique(pairs.map(({ difference }) => difference.probes))
  const reasons = unique(pairs.flatMap(({ withheld }) => (withheld ? WHY_NO_WINNER[withheld] : [])))
  const withheld = reasons.length > 0 ? ` † marks one that names no winner: ${reasons.join('; or ')}.` : ''
  const cell = (row: string, column: string): VNode => {
    const pair = pairingOf(pairs, row, column)
    if (!pair) return <td>{UNKNOWN}</td>
    const { difference } = pair
    return (
      <td class={pair.winner ? undefined : 'soft'}>
        {!pair.winner && (pair.withheld ? '† ' : '≈ ')}
        <WithInterval measure={difference} format={signed} />
        {sizes.length > 1 && <small> n={count(difference.probes)}</small>}
      </td>
    )
  }
  return (
    <Section
      title="Paired differences"
      caption={`The row’s fidelity less the column’s, on the probes that both have${sizes.length === 1 ? ` (n=${count(sizes[0])})` : ''}. ≈ marks a difference that cannot be told from noise.${withheld}`}
    >
      <Table
        matrix
        head={['Strategy', ...lowestFirst.map((strategy) => <Name {...{ strategy, lookOf }} />)]}
        rows={ranking.slice(0, -1).map((strategy, row) => ({
          head: <Name {...{ strategy, lookOf }} />,
          cells: lowestFirst.map((other) => (ranking.indexOf(other) > row ? cell(strategy, other) : <td />)),
        }))}
      />
    </Section>
  )
}
