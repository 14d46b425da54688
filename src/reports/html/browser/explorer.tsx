/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import { Filters } from './filters.js'
import { findProbes } from './find-probes.js'
import { Grid } from './grid.js'
import type { PageState } from './page-state.js'
import { ProbeDialog } from './probe-dialog.js'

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
