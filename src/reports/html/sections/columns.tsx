/** @jsxRuntime automatic @jsxImportSource preact */
import type { ComponentChildren, VNode } from 'preact'
import type { MetricName } from '../../../scoring/metrics.js'
import type { ArmSummary } from '../../../scoring/summarize-run.js'
import { count, share } from '../../../text/figures.js'
import type { ShownMetric, Total } from '../../run/summary-columns.js'
import { WithInterval } from '../parts.js'
import type { View } from '../view.js'

const RETAINED = 'the share of questions whose answer stands in the context'
const MEANINGS: Partial<Record<MetricName, string>> = {
  retained: RETAINED,
  unprompted: 'retained, given the session’s own next query in place of the question',
  ceiling: 'retained, had the summarizer been perfect',
  besideStale: 'of the updated values that were retained, those whose earlier value is there too',
  reworded: 'questions that share no word with their evidence',
  evidenceKept: 'kept word for word',
  needed: 'values that the agent went on to use',
  unclear: 'the rule cannot tell kept from lost',
  lost: 'the share of details that the context no longer says, in any words',
}

export interface FigureColumn {
  head: ComponentChildren
  cell(arm: ArmSummary): ComponentChildren
}

export function metricTitle({ name, title }: ShownMetric, { basis }: View): string {
  return name === 'fidelity' ? basis : title
}

export function metricColumn(metric: ShownMetric, view: View): FigureColumn {
  const { name, sizes } = metric
  return {
    head: [metricTitle(metric, view), sizes.length === 1 && <small>n={count(sizes[0])}</small>],
    cell: (arm) => [
      name === 'fidelity' ? <WithInterval measure={arm[name]} /> : share(arm[name]?.mean),
      sizes.length > 1 && <small> n={count(arm[name]?.probes ?? 0)}</small>,
    ],
  }
}

export function totalColumn({ page: [title, unit], of, format }: Total): FigureColumn {
  return { head: [title, <small>{unit}</small>], cell: (arm) => format(of(arm)) }
}

/** What the columns of a table mean. */
export function Legend({ view, metrics, note }: { view: View; metrics: ShownMetric[]; note?: string | false }): VNode {
  const measured = view.summaries.some(({ score }) => score) ? 'how well the reader answered, from 0 to 1' : RETAINED
  const interval = view.summaries.some(({ fidelity }) => fidelity?.low !== undefined) ? ', with its 95% interval' : ''
  return (
    <ul class="legend">
      {metrics.map(({ name, title }) => {
        const [term, meaning] =
          name === 'fidelity' ? [`${view.basis} (fidelity)`, measured + interval] : [title, MEANINGS[name]]
        return (
          meaning && (
            <li>
              <b>{term}:</b> {meaning}.
            </li>
          )
        )
      })}
      {note && <li>{note}</li>}
    </ul>
  )
}

/** Says why some strategies of a priced run have no price. */
export function unpricedNote(summaries: readonly ArmSummary[]): string | undefined {
  const isPriced = summaries.some(({ costUsd }) => costUsd)
  return isPriced && summaries.some(({ costUsd, summarizations }) => costUsd === undefined && summarizations)
    ? 'A strategy whose summaries have no price shows no cost.'
    : undefined
}
