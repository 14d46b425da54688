/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import { count, fromTo, share } from '../../../text/figures.js'
import { excerptAround } from '../../../text/plain-text.js'
import { Name } from '../parts.js'
import { Outcome } from './outcome.js'
import type { PageState } from './page-state.js'
import type { Change, Entry } from './table-data.js'

const PAGE_SIZE = 20
const LONGEST_TITLE = 140
/** A probe that scores lower need not have the fate `lost`, so its cell does not say so. */
const CHANGE_LOOKS: Record<Change['is'], { tone: string; text: string }> = {
  lost: { tone: 'bad', text: '↓ worse' },
  gained: { tone: 'good', text: '↑ better' },
  unchanged: { tone: 'soft', text: 'unchanged' },
  'not-judged': { tone: 'soft', text: 'not judged' },
}

/** The probes that were found, a page at a time. */
export function Grid({ found, ...state }: PageState & { found: Entry[] }): VNode {
  const { table, address, selection, go } = state
  const grid = useRef<HTMLTableElement>(null)
  const pages = Math.ceil(found.length / PAGE_SIZE)
  const page = Math.max(1, Math.min(Math.floor(Number(address.page)) || 1, pages))
  const first = (page - 1) * PAGE_SIZE
  const shown = found.slice(first, first + PAGE_SIZE)
  const turnTo = (next: number): void => {
    go({ page: next > 1 ? String(next) : undefined, section: undefined })
    grid.current?.querySelector('button')?.focus({ preventScroll: true })
    grid.current?.scrollIntoView()
  }
  return (
    <>
      <div class="scroll">
        <table id="grid" ref={grid}>
          <thead>
            <tr>
              <th scope="col">Probe</th>
              {selection.shown.map(({ name, look }) => (
                <th scope="col">{look ? <Name strategy={name} lookOf={() => look} /> : name}</th>
              ))}
              {table.isComparison && <th scope="col">Change</th>}
            </tr>
          </thead>
          <tbody id="rows">
            {shown.map((probe) => (
              <Row key={JSON.stringify([probe.session, probe.id])} {...state} probe={probe} />
            ))}
          </tbody>
        </table>
      </div>
      <div class="controls pager">
        <span role="status">
          {found.length > 0
            ? `${count(first + 1)}–${count(first + shown.length)} of ${count(found.length)}`
            : 'No probe matches.'}
        </span>
        <button type="button" disabled={page === 1} onClick={() => turnTo(page - 1)}>
          Previous
        </button>
        <button type="button" disabled={page >= pages} onClick={() => turnTo(page + 1)}>
          Next
        </button>
      </div>
    </>
  )
}

function Row({ table: { texts, isComparison }, selection, go, probe }: PageState & { probe: Entry }): VNode {
  const change = probe.changes?.[selection.view]
  const open = ({ target }: Event): void => {
    const focus = (target as HTMLElement).closest<HTMLElement>('[data-column]')?.dataset.column
    go({ session: probe.session, probe: probe.id, focus: isComparison ? undefined : focus })
  }
  return (
    // The keyboard has the button, whose click comes up to here.
    <tr onClick={open}>
      <th scope="row">
        <button type="button">{excerptAround(texts[probe.title] || '(no question)', LONGEST_TITLE)}</button>
        <small>{`${probe.session} · ${probe.id} · ${probe.kind}`}</small>
      </th>
      {selection.shown.map(({ name, of }) => (
        <td data-column={name}>
          <Outcome repeats={of(probe)} texts={texts} />
        </td>
      ))}
      {change && (
        <td class={CHANGE_LOOKS[change.is].tone} data-column="Change">
          {CHANGE_LOOKS[change.is].text}
          {'after' in change && <small class="values">{fromTo(change, share)}</small>}
        </td>
      )}
    </tr>
  )
}
