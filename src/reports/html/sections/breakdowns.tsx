/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { AGE, type Dimension, fidelityByGroup, type GroupFidelity } from '../../../scoring/breakdown.js'
import { isQuestion } from '../../../scoring/metrics.js'
import type { ProbeRow } from '../../../store/load-run.js'
import { unique } from '../../../support/collections.js'
import { capitalised, count, plural, share, UNKNOWN, withInterval } from '../../../text/figures.js'
import { Chart } from '../charts/frame.js'
import { type Breakdown, FEW_PROBES, LinePlot } from '../charts/line-plot.js'
import { excerpt } from '../excerpt.js'
import type { LookOf } from '../looks.js'
import { Name, Section, Table } from '../parts.js'
import { HEAT_STEPS } from '../styles.js'
import type { View } from '../view.js'

const MOST_GROUPS = 30
const SURVIVAL_BANDS = Object.entries({ '0': 0, '1': 1, '2': 2, '3-5': 5, '6-10': 10, '11-25': 25, '26+': Infinity })

export function Recall(view: View): VNode | null {
  const { arms } = view
  const summarizing = arms.filter(({ rows }) => rows.some(({ summariesSince }) => summariesSince))
  const byAge = toSeries(arms, fidelityByGroup(arms, AGE.of))
  const survival = toSeries(summarizing, fidelityByGroup(summarizing, survivalBand))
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
        caption="Each point has other probes."
      />
    </div>
  )
}

function survivalBand(row: ProbeRow): string | undefined {
  // A refused probe has no count of summaries.
  const { summariesSince = NaN } = row
  return isQuestion(row) ? SURVIVAL_BANDS.find(([, most]) => summariesSince <= most)?.[0] : undefined
}

export function Groups({ view, dimension: { name, of } }: { view: View; dimension: Dimension }): VNode | null {
  const groups = fidelityByGroup(view.arms, of)
  if (groups.length === 0) return null
  const largest = groups.toSorted((a, b) => b.rows - a.rows).slice(0, MOST_GROUPS)
  const shown = groups.filter((group) => largest.includes(group))
  const rest =
    groups.length > MOST_GROUPS ? ` These are the ${MOST_GROUPS} largest ${name}s; breakdown.csv has all.` : ''
  return (
    <Section
      title={`Probe ${name}s`}
      caption={`${view.basis} for each ${name} of probe: the stronger the shade, the higher.${rest}`}
    >
      <HeatTable title={capitalised(name)} {...toSeries(view.arms, shown)} lookOf={view.lookOf} />
    </Section>
  )
}

/** Leaves out the strategies for which nothing was scored. */
function toSeries(arms: View['arms'], groups: readonly GroupFidelity[]): Breakdown {
  const series = arms.map(({ strategy }, arm) => ({ strategy, measures: groups.map(({ measures }) => measures[arm]) }))
  return { groups: groups.map(({ group }) => group), series: series.filter(({ measures }) => measures.some(Boolean)) }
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
