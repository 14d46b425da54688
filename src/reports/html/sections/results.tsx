/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import type { Measure } from '../../../scoring/aggregate/measure.js'
import type { ArmSummary } from '../../../scoring/aggregate/summarize-run.js'
import { unique } from '../../../support/collections.js'
import { count, dollars, share, signed, tokens, UNKNOWN } from '../../../text/figures.js'
import { CACHED_TOKENS, CONTEXT_TOKENS, CostPlot, TOTAL_TOKENS } from '../charts/cost-plot.js'
import { Chart } from '../charts/frame.js'
import { Estimate, Name, Range, Section, Table } from '../parts.js'
import type { View } from '../view.js'

interface Column {
  head: VNode | string
  cell(arm: ArmSummary): VNode | string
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

export function Results({ summaries, basis, lookOf }: View): VNode {
  const measured = (
    title: string,
    of: (arm: ArmSummary) => Measure | undefined,
    show: Column['cell'] = (arm) => share(of(arm)?.mean),
  ): Column[] => {
    const sizes = unique(summaries.flatMap((arm) => of(arm)?.probes ?? []))
    if (sizes.length === 0) return []
    const head = (
      <>
        {title}
        {sizes.length === 1 && <small>n={count(sizes[0])}</small>}
      </>
    )
    return [
      {
        head,
        cell: (arm) => (
          <>
            {show(arm)}
            {sizes.length > 1 && <small> n={count(of(arm)?.probes ?? 0)}</small>}
          </>
        ),
      },
    ]
  }
  const counted = (
    title: string,
    unit: string,
    of: (arm: ArmSummary) => number | undefined,
    format = count,
  ): Column[] =>
    summaries.some(of)
      ? [
          {
            head: (
              <>
                {title}
                <small>{unit}</small>
              </>
            ),
            cell: (arm) => format(of(arm)),
          },
        ]
      : []
  const columns = [
    measured(
      basis,
      (arm) => arm.fidelity,
      (arm) => (
        <>
          <Range measure={arm.fidelity} colour={lookOf(arm.strategy).colour} />
          <Estimate measure={arm.fidelity} />
        </>
      ),
    ),
    measured('Same words', (arm) => (arm.reworded ? arm.sameWords : undefined)),
    measured('Reworded', (arm) => arm.reworded),
    measured('Evidence', (arm) => arm.evidenceKept),
    measured('Needed', (arm) => arm.needed),
    measured('Abstained', (arm) => arm.abstention),
    counted('Context', 'mean tokens', (arm) => arm.contextTokens),
    counted('Total', 'tokens', TOTAL_TOKENS.of, tokens),
    counted('Total', 'with caching', CACHED_TOKENS.of, tokens),
    counted('Cost', 'no caching', (arm) => arm.costUsd, dollars),
    counted('Cost', 'with caching', (arm) => arm.cachedCostUsd, dollars),
    counted('Summaries', 'written', (arm) => arm.summarizations),
    counted('Refused', 'probes', (arm) => arm.refused),
    counted('Errors', 'unscored', (arm) => arm.errors),
  ].flat()
  return (
    <Section
      title="Results"
      caption="n counts the probes behind a figure. A reworded question shares no word with its evidence; “evidence” is the share kept word for word."
    >
      <Table
        head={['Strategy', ...columns.map(({ head }) => head)]}
        rows={summaries.map((arm) => ({
          head: <Name strategy={arm.strategy} lookOf={lookOf} />,
          cells: columns.map(({ cell }) => <td>{cell(arm)}</td>),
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
    const pair = pairs.find(({ strategy, against }) =>
      [row, column].every((one) => one === strategy || one === against),
    )
    if (!pair) return <td>{UNKNOWN}</td>
    const difference = pair.strategy === row ? pair.difference : negated(pair.difference)
    return (
      <td class={pair.winner ? undefined : 'soft'}>
        {!pair.winner && '≈ '}
        <Estimate measure={difference} format={signed} />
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

function negated({ mean, low, high, ...rest }: Measure): Measure {
  return { ...rest, mean: -mean, low: high && -high, high: low && -low }
}
