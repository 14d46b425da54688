/** @jsxRuntime automatic @jsxImportSource preact */

import type { VNode } from 'preact'
import { pairingOf } from '../../../scoring/aggregate/pairings.js'
import type { ArmSummary } from '../../../scoring/aggregate/summarize-run.js'
import type { MetricName } from '../../../scoring/metrics.js'
import { unique } from '../../../support/collections.js'
import { count, share, signed, UNKNOWN } from '../../../text/figures.js'
import { shownMetrics, shownTotals } from '../../run/summary-columns.js'
import { CACHED_TOKENS, CONTEXT_TOKENS, CostPlot, TOTAL_TOKENS } from '../charts/cost-plot.js'
import { Chart } from '../charts/frame.js'
import { Name, Section, Table, WithInterval } from '../parts.js'
import type { View } from '../view.js'

const MEANINGS: Partial<Record<MetricName, string>> = {
  retained: 'the answer’s words are in the context',
  unprompted: 'retained, given the session’s own next query in place of the question',
  ceiling: 'retained, had the summarizer been perfect',
  besideStale: 'of the updated values that were retained, those whose earlier value is there too',
  reworded: 'questions that share no word with their evidence',
  evidenceKept: 'kept word for word',
  needed: 'values that the agent went on to use',
  unclear: 'the rule cannot tell kept from lost',
}

export function Tradeoff({ window, summaries, basis, lookOf }: View): VNode | null {
  // A strategy held to the recorded size has a budget only at the probes, and so no total.
  const [costs, note] =
    window === undefined
      ? [[CONTEXT_TOKENS], 'Each strategy may use as many tokens as the real agent had at that point.']
      : [[TOTAL_TOKENS, CACHED_TOKENS], 'The second chart weighs each token by what a prompt cache charges for it.']
  if (!summaries.some((arm) => arm.fidelity && costs.some(({ of }) => of(arm)))) return null
  return (
    <Section title="Fidelity against tokens" caption={`Up and left is better; bars are 95% intervals. ${note}`}>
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

export function Results({ summaries, basis, lookOf }: View): VNode | null {
  const metrics = shownMetrics(summaries, 'page')
  if (metrics.length === 0) return null
  const heads = metrics.map(({ name, title, sizes }) => [
    name === 'fidelity' ? basis : title,
    sizes.length === 1 && <small>n={count(sizes[0])}</small>,
  ])
  const cells = (arm: ArmSummary): VNode[] =>
    metrics.map(({ name, sizes }) => (
      <td>
        {name === 'fidelity' ? <WithInterval measure={arm[name]} /> : share(arm[name]?.mean)}
        {sizes.length > 1 && <small> n={count(arm[name]?.probes ?? 0)}</small>}
      </td>
    ))
  const meanings = metrics.flatMap(({ name, title }) => (MEANINGS[name] ? `${title}: ${MEANINGS[name]}.` : []))
  return (
    <Section title="Results" caption={['n counts the probes behind a figure.', ...meanings].join(' ')}>
      <Table
        head={['Strategy', ...heads]}
        rows={summaries.map((arm) => ({ head: <Name strategy={arm.strategy} lookOf={lookOf} />, cells: cells(arm) }))}
      />
    </Section>
  )
}

export function Costs({ summaries, lookOf }: View): VNode | null {
  const totals = shownTotals(summaries)
  if (totals.length === 0) return null
  return (
    <Section title="Cost" caption="Totals are for one replay of every session, the summarizer’s tokens included.">
      <Table
        head={['Strategy', ...totals.map(({ page: [title, unit] }) => [title, <small>{unit}</small>])]}
        rows={summaries.map((arm) => ({
          head: <Name strategy={arm.strategy} lookOf={lookOf} />,
          cells: totals.map(({ of, format }) => <td>{format(of(arm))}</td>),
        }))}
      />
    </Section>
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
  const cell = (row: string, column: string): VNode => {
    const pair = pairingOf(pairs, row, column)
    if (!pair) return <td>{UNKNOWN}</td>
    const { difference } = pair
    return (
      <td class={pair.winner ? undefined : 'soft'}>
        {!pair.winner && '≈ '}
        <WithInterval measure={difference} format={signed} />
        {sizes.length > 1 && <small> n={count(difference.probes)}</small>}
      </td>
    )
  }
  return (
    <Section
      title="Paired differences"
      caption={`The row’s fidelity less the column’s, on the probes that both have${sizes.length === 1 ? ` (n=${count(sizes[0])})` : ''}. ≈ marks a difference that cannot be told from noise.`}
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
