/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { useRef } from 'preact/hooks'
import { unique } from '../../support/collections.js'
import { count, fromTo, share } from '../../text/figures.js'
import { excerptAround } from '../../text/plain-text.js'
import { SeriesName } from '../render/elements.js'
import type { Address } from './address.js'
import { ALL, ANY_OTHER, CHANGED, findProbes, hasChange, outcomeNames, type PageState } from './find-probes.js'
import type { ProbeMove, ShownProbe } from './probe-data.js'
import { OutcomeBadge, ProbeDialog } from './probe-dialog.js'

/** The filters, the grid and the probe that is open. */
export function Explorer(state: PageState): VNode {
  const { table, selection, address } = state
  const isAsked = address.probe !== undefined
  const open = table.probes.find(({ session, id }) => session === address.session && id === address.probe)
  return (
    <>
      {table.leftOut && <p class="notes">{table.leftOut}</p>}
      {isAsked && !open && (
        <p class="notes" role="alert">
          The address names a probe that this page does not hold.
        </p>
      )}
      <Filters {...state} />
      <Grid {...state} found={findProbes(table, selection, address)} />
      <ProbeDialog {...state} probe={open} />
    </>
  )
}

type Option = [value: string, text: string, disabled?: boolean]

const CHANGES: Option[] = [
  [CHANGED, 'Lost or gained'],
  ['lost', 'Lost'],
  ['gained', 'Gained'],
  ['unchanged', 'Unchanged'],
  ['not-judged', 'Not judged'],
  [ALL, 'All'],
]
const FIRST_OUTCOMES: readonly string[] = ['answered', 'missed', 'kept', 'unclear', 'lost']

function Filters({ table, address, selection, go }: PageState): VNode {
  const { view, columns, probes, chosen, against, change } = selection
  const filter = (changes: Address, replace = false): void =>
    go({ ...changes, page: undefined, section: undefined }, { replace })
  const choice = (label: string, field: keyof Address, options: Option[], value = address[field] ?? ''): VNode => {
    // A filter that came from another view still applies, so it has to show.
    const all: Option[] = options.some(([one]) => one === value) ? options : [...options, [value, value]]
    return (
      <div>
        <label for={field}>{label}</label>
        <select id={field} value={value} onChange={({ currentTarget }) => filter({ [field]: currentTarget.value })}>
          {all.map(([one, text, disabled]) => (
            <option key={one} value={one} disabled={disabled}>
              {text}
            </option>
          ))}
        </select>
      </div>
    )
  }
  const anyOf = (names: string[]): Option[] => [['', 'Any'], ...named(names)]
  const met = unique(probes.flatMap((probe) => outcomeNames(selection, probe)))
  const outcomes = unique([...FIRST_OUTCOMES.filter((name) => met.includes(name)), ...met.sort()])
  const others = chosen ? columns.filter((column) => column !== chosen).map(({ name }) => name) : []
  const rivals: Option[] = chosen
    ? [[ANY_OTHER, 'Any other'], ...named(others)]
    : [
        [ANY_OTHER, 'Any two differ'],
        ['hint', 'Or pick a strategy first', true],
      ]
  const changes = CHANGES.map(([value, text]): Option => {
    const { length } = probes.filter((probe) => hasChange(probe, view, value))
    return [value, `${text} (${count(length)})`]
  })

  return (
    <div id="filters" class="controls">
      {table.isComparison
        ? choice('Change', 'change', changes, change)
        : choice('Strategy', 'strategy', anyOf(columns.map(({ name }) => name)), chosen?.name ?? '')}
      {choice(table.isComparison ? 'Outcome after' : 'Outcome', 'outcome', anyOf(outcomes))}
      {!table.isComparison &&
        choice(
          'Differs from',
          'against',
          [['', '–'], ...rivals],
          typeof against === 'object' ? against.name : (against ?? ''),
        )}
      {choice('Kind', 'kind', anyOf(unique(probes.map(({ kind }) => kind)).sort()))}
      <div class="search">
        <label for="search">Search</label>
        <input
          id="search"
          type="search"
          autocomplete="off"
          placeholder="Questions, evidence and replies"
          value={address.search ?? ''}
          // One search is one step for Back, not one for each letter.
          onInput={({ currentTarget: { value } }) => filter({ search: value }, Boolean(address.search && value))}
        />
      </div>
    </div>
  )
}

function named(names: readonly string[]): Option[] {
  return names.map((name) => [name, name])
}

const PAGE_SIZE = 20
const LONGEST_TITLE = 140
/** A probe that scores lower need not have the fate `lost`, so its cell does not say so. */
const MOVES: Record<ProbeMove['is'], { tone: string; text: string }> = {
  lost: { tone: 'bad', text: '↓ worse' },
  gained: { tone: 'good', text: '↑ better' },
  unchanged: { tone: 'soft', text: 'unchanged' },
  'not-judged': { tone: 'soft', text: 'not judged' },
}

/** The probes that were found, a page at a time. */
function Grid({ found, ...state }: PageState & { found: ShownProbe[] }): VNode {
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
              {selection.shown.map(({ name, series }) => (
                <th scope="col">{series ? <SeriesName name={name} series={series} /> : name}</th>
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

function Row({ table: { texts, isComparison }, selection, go, probe }: PageState & { probe: ShownProbe }): VNode {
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
          <OutcomeBadge repeats={of(probe)} />
        </td>
      ))}
      {change && (
        <td class={MOVES[change.is].tone} data-column="Change">
          {MOVES[change.is].text}
          {'after' in change && <small class="values">{fromTo(change, share)}</small>}
        </td>
      )}
    </tr>
  )
}
