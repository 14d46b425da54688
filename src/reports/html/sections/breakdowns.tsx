/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { breakDown } from '../../../scoring/aggregate/breakdown.js'
import { isQuestion, measure } from '../../../scoring/aggregate/measure.js'
import type { ProbeRow } from '../../../store/load-run.js'
import { groupBy, unique } from '../../../support/collections.js'
import { count, plural, share, UNKNOWN, withInterval } from '../../../text/figures.js'
import { Chart } from '../charts/frame.js'
import { type Breakdown, FEW_PROBES, LinePlot } from '../charts/line-plot.js'
import { excerpt } from '../excerpt.js'
import type { LookOf } from '../looks.js'
import { Name, Section, Table } from '../parts.js'
import { HEAT_STEPS } from '../styles.js'
import type { View } from '../view.js'

const MOST_KINDS = 30
const SURVIVAL_BANDS = Object.entries({ '0': 0, '1': 1, '2': 2, '3-5': 5, '6-10': 10, '11-25': 25, '26+': Infinity })

export function Recall(view: View): VNode | null {
  const byAge = measured(
    view,
    breakDown(
      view.arms.flatMap(({ rows }) => rows),
      'age',
    ),
  )
  const summarizing = view.arms.filter(({ rows }) => rows.some(({ summariesSince }) => summariesSince))
  const questions = summarizing.flatMap(({ rows }) => rows.filter(isQuestion))
  // A refused probe has no count of summaries.
  const byBand = groupBy(
    questions,
    ({ summariesSince = NaN }) => SURVIVAL_BANDS.find(([, most]) => summariesSince <= most)?.[0],
  )
  const survival = measured(
    view,
    SURVIVAL_BANDS.map(([band]) => [band, byBand.get(band) ?? []]),
  )
  return (
    <div class="pair">
      <Lines
        view={view}
        breakdown={byAge}
        title="Recall by age"
        xTitle="Turns since the evidence"
        caption="A falling line forgets with age."
      />
      <Lines
        view={view}
        breakdown={survival}
        title="Survival over compactions"
        xTitle="Summaries since the evidence"
        caption="A falling line loses more each time."
      />
    </div>
  )
}

export function Kinds(view: View): VNode | null {
  const kinds = [
    ...breakDown(
      view.arms.flatMap(({ rows }) => rows),
      'kind',
    ),
  ]
  const largest = new Set(kinds.toSorted(([, a], [, b]) => b.length - a.length).slice(0, MOST_KINDS))
  const breakdown = measured(
    view,
    kinds.filter((kind) => largest.has(kind)),
  )
  if (breakdown.groups.length === 0) return null
  const rest = kinds.length > MOST_KINDS ? ` These are the ${MOST_KINDS} largest kinds; breakdown.csv has all.` : ''
  return (
    <Section
      title="Probe kinds"
      caption={`${view.basis} for each kind of probe: the stronger the shade, the higher.${rest}`}
    >
      <HeatTable title="Kind" {...breakdown} lookOf={view.lookOf} />
    </Section>
  )
}

/** Leaves out the groups and the strategies in which nothing was scored. */
function measured({ arms }: View, grouped: Iterable<[string, ProbeRow[]]>): Breakdown {
  const groups = [...grouped].filter(([, rows]) => rows.some(({ value }) => value !== undefined))
  const split = groups.map(([, rows]) => groupBy(rows, ({ strategy }) => strategy))
  const series = arms.map(({ strategy }) => ({
    strategy,
    measures: split.map((rows) => measure(rows.get(strategy) ?? [])),
  }))
  return { groups: groups.map(([name]) => name), series: series.filter(({ measures }) => measures.some(Boolean)) }
}

interface LinesProps {
  view: View
  breakdown: Breakdown
  title: string
  xTitle: string
  caption: string
}

function Lines({ view: { basis, lookOf }, breakdown, title, xTitle, caption }: LinesProps): VNode | null {
  if (breakdown.groups.length === 0) return null
  return (
    <Section title={title} caption={`${caption} Faint points have under ${FEW_PROBES} probes.`}>
      <Chart
        label={`${title}. The next table has the figures.`}
        series={breakdown.series.length}
        draw={(size) => <LinePlot {...size} {...breakdown} {...{ xTitle, basis, lookOf }} />}
      />
      <details>
        <summary>As a table</summary>
        <HeatTable title={xTitle} {...breakdown} lookOf={lookOf} />
      </details>
    </Section>
  )
}

function HeatTable({ title, groups, series, lookOf }: Breakdown & { title: string; lookOf: LookOf }): VNode {
  const rows = groups.map((group, index) => {
    const measures = series.map((one) => one.measures[index])
    const sizes = unique(measures.flatMap((one) => one?.probes ?? []))
    const cells = measures.map((one) =>
      one ? (
        <td
          class={`heat${Math.round(one.mean * HEAT_STEPS)}`}
          title={`${withInterval(one)}, ${plural(one.probes, 'probe')}`}
        >
          {share(one.mean)}
          {sizes.length > 1 && <small> n={count(one.probes)}</small>}
        </td>
      ) : (
        <td>{UNKNOWN}</td>
      ),
    )
    return {
      head: excerpt(group, 40),
      cells: [<td class="soft size">{sizes.length === 1 && count(sizes[0])}</td>, cells],
    }
  })
  return (
    <Table
      matrix
      head={[title, 'n', ...series.map(({ strategy }) => <Name {...{ strategy, lookOf }} />)]}
      rows={rows}
    />
  )
}
