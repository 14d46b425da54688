// The probes and columns that a page's address asks for.

import type { Address, Go } from './address.js'
import { type Column, differ, type ProbeTable, type Result, type ShownProbe } from './probe-data.js'

export const ANY_OTHER = '*'
export const CHANGED = 'changed'
export const ALL = 'all'
/** More than any value can rise. */
const UNMOVED = 2

interface ShownColumn extends Column {
  of(probe: ShownProbe): Result[]
}

/** What an address asks of the table. A name that the view lacks counts as not given. */
export interface ProbeSelection {
  view: number
  /** Those of the view, and its probes. */
  columns: ShownColumn[]
  probes: ShownProbe[]
  /** The columns to draw: all, or the two that are set against each other. */
  shown: ShownColumn[]
  /** The one whose outcome is asked for. */
  chosen?: ShownColumn
  against?: ShownColumn | typeof ANY_OTHER
  change?: string
}

/** What every part of the explorer is drawn from. */
export interface PageState {
  table: ProbeTable
  address: Address
  selection: ProbeSelection
  go: Go
}

export function select(table: ProbeTable, address: Address): ProbeSelection {
  const view = Math.max(
    0,
    table.views.findIndex(({ id }) => id === address.view),
  )
  const columns = table.columns
    .map((column, place) => ({ ...column, of: (probe: ShownProbe) => probe.results[place] ?? [] }))
    .filter((column) => column.view === view)
  const applies = ({ outcome }: Result): boolean => outcome !== 'not-applicable'
  const probes = table.probes.filter((probe) => columns.some(({ of }) => of(probe).some(applies)))
  const all = { view, columns, probes, shown: columns }
  if (table.isComparison) {
    const anyChanged = probes.some((probe) => hasChange(probe, view, CHANGED))
    return { ...all, chosen: columns.at(-1), change: address.change ?? (anyChanged ? CHANGED : ALL) }
  }
  const chosen = columns.find(({ name }) => name === address.strategy)
  const other = chosen && columns.find((column) => column !== chosen && column.name === address.against)
  if (chosen && other) return { ...all, chosen, against: other, shown: [chosen, other] }
  return { ...all, chosen, against: address.against === ANY_OTHER ? ANY_OTHER : undefined }
}

export function hasChange({ changes }: ShownProbe, view: number, wanted: string): boolean {
  const change = changes?.[view]?.is
  return wanted === ALL || (wanted === CHANGED ? change === 'lost' || change === 'gained' : change === wanted)
}

/** The names under which the outcome filter finds a probe. */
export function outcomeNames({ chosen, columns }: ProbeSelection, probe: ShownProbe): string[] {
  const results = (chosen ? [chosen] : columns).flatMap(({ of }) => of(probe))
  return results.flatMap(({ outcome, fate, cause }) => [outcome, fate ?? [], cause ?? []].flat())
}

/** In a comparison the largest fall comes first, and what did not change last. */
export function findProbes(
  { texts }: ProbeTable,
  selection: ProbeSelection,
  { kind, outcome, search = '' }: Address,
): ShownProbe[] {
  const { view, probes, shown, against, change } = selection
  const words = search.toLowerCase().split(/\s+/).filter(Boolean)
  const holdsWords = (probe: ShownProbe): boolean => {
    const replies = shown.flatMap(({ of }) => of(probe).flatMap(({ reply }) => reply ?? []))
    const pooled = [probe.title, ...probe.evidence.map(({ text }) => text), ...replies].map((text) => texts[text])
    const folded = [probe.session, probe.id, probe.kind, ...probe.answers, ...pooled].join('\n').toLowerCase()
    return words.every((word) => folded.includes(word))
  }
  const found = probes.filter(
    (probe) =>
      (!kind || probe.kind === kind) &&
      (!change || hasChange(probe, view, change)) &&
      (!against || differ(shown.map(({ of }) => of(probe)))) &&
      (!outcome || outcomeNames(selection, probe).includes(outcome)) &&
      (words.length === 0 || holdsWords(probe)),
  )
  const rise = ({ changes }: ShownProbe, one = changes?.[view]): number =>
    one && 'after' in one ? one.after - one.before : UNMOVED
  return change ? found.sort((a, b) => rise(a) - rise(b)) : found
}
