/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { FATES } from '../../../details/fate/fate.js'
import { unique } from '../../../support/collections.js'
import { count } from '../../../text/figures.js'
import type { Address } from './address.js'
import { ALL, ANY_OTHER, CHANGED, hasChange, judgedResults } from './find-probes.js'
import { outcomesOf } from './outcomes.js'
import type { PageState } from './page-state.js'

type Option = [value: string, text: string, disabled?: boolean]

const CHANGES: Option[] = [
  [CHANGED, 'Lost or gained'],
  ['lost', 'Lost'],
  ['gained', 'Gained'],
  ['unchanged', 'Unchanged'],
  ['not-judged', 'Not judged'],
  [ALL, 'All'],
]
const FIRST_OUTCOMES: readonly string[] = ['passed', 'missed', ...FATES]

export function Filters({ table, address, selection, go }: PageState): VNode {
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
  const met = unique(
    probes.flatMap((probe) => judgedResults(selection, probe).flatMap((one) => outcomesOf(one, table.texts))),
  )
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
