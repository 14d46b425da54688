/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { measuredIn, type Sweep, sweepsOf } from '../../../scoring/sweeps.js'
import type { Run } from '../../../store/load-run.js'
import { capitalised } from '../../../text/figures.js'
import { shownTotals } from '../../run/summary-columns.js'
import { sweepFindings, sweepTitle } from '../../sweep/sweep-findings.js'
import { excerpt } from '../excerpt.js'
import { Range, Section, Table, WithInterval } from '../parts.js'
import type { View } from '../view.js'

/** What each sweep at this window keeps and pays, against its values. */
export function Sweeps({ run, view }: { run: Run; view: View }): VNode {
  const sweeps = sweepsOf(run).filter(({ window }) => window === view.window)
  return (
    <>
      {sweeps.map((sweep) => (
        <Section title={`Sweep of ${excerpt(sweepTitle(sweep), 160)}`} caption={sweepFindings(run, sweep).join(' ')}>
          <Kept sweep={sweep} view={view} />
          <Paid sweep={sweep} />
        </Section>
      ))}
    </>
  )
}

function Kept({ sweep, view }: { sweep: Sweep; view: View }): VNode | null {
  const metrics = measuredIn(sweep)
  if (metrics.length === 0) return null
  const heads = metrics.map((metric) => [
    metric === 'fidelity' ? view.basis : capitalised(metric),
    <small>95% interval</small>,
  ])
  const rows = sweep.points.map((point) => ({
    head: headOf(Object.values(point.values)),
    cells: metrics.map((metric) => (
      <td>
        <Range measure={point[metric]} colour={view.lookOf(point.strategy).colour} />
        <WithInterval measure={point[metric]} />
      </td>
    )),
  }))
  return <Table head={[headOf(sweep.parameters), ...heads]} rows={rows} />
}

function Paid({ sweep: { parameters, points } }: { sweep: Sweep }): VNode {
  const totals = shownTotals(points)
  const rows = points.map((point) => ({
    head: headOf(Object.values(point.values)),
    cells: totals.map(({ of, format }) => <td>{format(of(point))}</td>),
  }))
  const heads = totals.map(({ page: [title, unit] }) => [title, <small>{unit}</small>])
  return <Table head={[headOf(parameters), ...heads]} rows={rows} />
}

function headOf(parts: readonly unknown[]): string {
  return parts.map((part) => excerpt(String(part), 40)).join(', ')
}
