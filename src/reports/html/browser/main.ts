import { h, render } from 'preact'
import { concernsProbes, type Go, linkTo, readAddress } from './address.js'
import { Explorer } from './explorer.js'
import { select } from './find-probes.js'
import { isPlainClick, scrollToSection, showSections } from './sections.js'
import type { ProbeTable } from './table-data.js'

const table: ProbeTable = JSON.parse(document.getElementById('probe-table')?.textContent ?? '')
let address = readAddress()

const go: Go = (changes, { replace } = {}) => {
  const link = linkTo({ ...address, ...changes })
  if (link === linkTo(address)) return
  history[replace ? 'replaceState' : 'pushState'](null, '', link)
  draw()
}

function draw(): void {
  address = readAddress()
  const state = { table, address, selection: select(table, address), go }
  showSections(state)
  const explorer = document.getElementById('explorer')
  if (explorer) render(h(Explorer, state), explorer)
}

/** The section that the address is about. */
function place(): string | undefined {
  return address.section ?? (concernsProbes(address) ? 'probes' : undefined)
}

function arrive(from?: string): void {
  draw()
  const section = place()
  if (section && section !== from) scrollToSection(section)
}

document.addEventListener('change', ({ target }) => {
  const { name, value } = target as HTMLInputElement
  if (name === 'view') go({ view: table.views[Number(value)], page: undefined })
  if (name === 'sizes') go({ sizes: value })
})
// Such a link has to scroll even where the address is about the probes already.
document.addEventListener('click', (event) => {
  const link = (event.target as Element).closest<HTMLAnchorElement>('a.to-probes')
  if (!link || !isPlainClick(event)) return
  event.preventDefault()
  history.pushState(null, '', link.hash)
  arrive()
})
// Back, Forward, and an address that was typed in.
addEventListener('popstate', () => arrive(place()))
arrive()
