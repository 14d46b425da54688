/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import type { ProbeRow } from '../../../store/load-run.js'
import { CAUSES, type Cause } from '../../../store/records.js'
import { groupBy } from '../../../support/collections.js'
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
}

interface CausesProps {
  arms: readonly { strategy: string; rows: readonly ProbeRow[] }[]
  lookOf: LookOf
}

export function Causes({ arms, lookOf }: CausesProps): VNode | null {
  const tallies = arms.map(({ strategy, rows }) => ({
    strategy,
    scored: rows.filter(({ value }) => value !== undefined).length,
    misses: groupBy(rows, ({ miss }) => miss?.cause),
  }))
  const causes = CAUSES.filter((cause) => tallies.some(({ misses }) => misses.has(cause)))
  if (causes.length === 0) return null
  const most = Math.max(...tallies.flatMap(({ misses }) => causes.map((cause) => misses.get(cause)?.length ?? 0)))
  return (
    <Section
      title="Why details were lost"
      caption="Misses by cause, out of each strategy’s n scored results. The longest bar in a column is what to fix first."
    >
      <Table
        matrix
        head={[
          'Cause',
          ...tallies.map(({ strategy, scored }) => (
            <>
              <Name {...{ strategy, lookOf }} />
              <small>n={count(scored)}</small>
            </>
          )),
        ]}
        rows={causes.map((cause) => ({
          head: (
            <>
              {cause}
              <small class="wide">{MEANINGS[cause]}</small>
            </>
          ),
          cells: tallies.map(({ strategy, misses }) => {
            const amount = misses.get(cause)?.length
            return (
              <td>
                {amount && count(amount)}
                {amount && (
                  <svg class={`bar ${lookOf(strategy).colour}`} aria-hidden="true">
                    <rect width={`${Math.max(2, Math.round((100 * amount) / most))}%`} height="100%" />
                  </svg>
                )}
              </td>
            )
          }),
        }))}
      />
    </Section>
  )
}
