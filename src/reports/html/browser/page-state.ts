import type { Address, Go } from './address.js'
import type { Selection } from './find-probes.js'
import type { ProbeTable } from './table-data.js'

/** What every part of the page is drawn from. */
export interface PageState {
  table: ProbeTable
  address: Address
  selection: Selection
  go: Go
}
