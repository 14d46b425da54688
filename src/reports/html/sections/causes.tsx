/** @jsxRuntime automatic @jsxImportSource preact */

import type { VNode } from 'preact'
import { missesByCause } from '../../../scoring/breakdown.js'
import type { ProbeRow } from '../../../store/load-run.js'
import type { Cause } from '../../../store/records.js'
import { count } from '../../../text/figures.js'
import type { LookOf } from '../looks.js'
import { Name, Section, Table } from '../parts.js'

const MEANINGS: Record<Cause, string> = {
  'never-summarized': 'The summarizer was never shown it',
  'dropped-by-summarizer': 'A summary left it out',
  'not-selected': 'It scored under the bar',
  shed: 'It went for the budget, or was masked',
  stale: 'Only an earlier value survived',
  misread: 'It was there, and the reader erred',
  refused: 'The strategy could not fit the budget',
  unknown: 'It cannot be told',
  paraphrased: 'It is still there, in other words',
  unclear: 'It may be there, in other words',
}

interface CausesProps {
  arms: readonly { strategy: string; rows: readonly ProbeRow[] }[]
  lookOf: LookOf
}

export function Causes({ arms, lookOf }: CausesProps): VNode | null {
  const causes = missesByCause(arms)
  if (causes.length === 0) return null
  const most = Math.max(...causes.flatMap(({ misses }) => misses))
  const heads = arms.map(({ strategy, rows }) => [
    <Name {...{ strategy, lookOf }} />,
    <small>n={count(rows.filter(({ value }) => value !== undefined).length)}</small>,
  ])
  const hasStatements = arms.some(({ rows }) =>
    rows.some(({ group, value }) => group === 'statement' && value === undefined),
  )
  const aside = hasStatements ? ' Statements have a fate and no score, and are not counted.' : ''
  const cell = (strategy: string, misses = 0): VNode => (
    <td>
      {misses > 0 && count(misses)}
      {misses > 0 && (
        <svg class={`bar ${lookOf(strategy).colour}`} aria-hidden="true">
          <rect width={`${Math.max(2, Math.round((100 * misses) / most))}%`} height="100%" />
        </svg>
      )}
    </td>
  )
  return (
    <Section
      title="Why probes were missed"
      caption={`Misses by cause, out of n scored results. Fix a column’s longest bar first.${aside}`}
    >
      <Table
        matrix
        head={['Cause', ...heads]}
        rows={causes.map(({ cause, misses }) => ({
          head: [cause, <small class="wide">{MEANINGS[cause]}</small>],
          cells: arms.map(({ strategy }, arm) => cell(strategy, misses[arm])),
        }))}
      />
    </Section>
  )
}
