// The page's script. It shows what the address names, in the parts that were written with the page and in the explorer.
import { h, render } from 'preact'
import { concernsProbes, type Go, linkTo, NO_PROBE, readAddress } from './address.js'
import { Explorer } from './explorer.js'
import { select } from './find-probes.js'
import type { ProbeTable } from './probe-data.js'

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
  for (const choice of document.querySelectorAll<HTMLElement>('[data-choice]')) showOption(choice)
  for (const link of document.querySelectorAll<HTMLAnchorElement>('a[data-to]'))
    link.href = linkTo({ ...address, ...NO_PROBE, section: link.dataset.to })
  const explorer = document.getElementById('explorer')
  if (explorer) render(h(Explorer, { table, address, selection: select(table, address), go }), explorer)
}

/** The option that the address names, or else the first. */
function showOption(choice: HTMLElement): void {
  const field = choice.dataset.choice as 'view' | 'sizes'
  const options = [...choice.querySelectorAll<HTMLElement>(':scope > [data-option]')]
  const chosen = options.find(({ dataset }) => dataset.option === address[field]) ?? options[0]
  for (const option of options) option.hidden = option !== chosen
  for (const control of choice.querySelectorAll<HTMLInputElement>(`[name=${field}]`)) {
    if (control.type === 'radio') control.checked = control.value === chosen?.dataset.option
    else control.value = chosen?.dataset.option ?? ''
  }
}

function shownSections(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>('[data-section]')].filter((one) => !one.closest('[hidden]'))
}

function sectionNamed(name: string | undefined): HTMLElement | undefined {
  return shownSections().find(({ dataset }) => dataset.section === name)
}

/** The section that the address is about. */
function place(): string | undefined {
  return address.section ?? (concernsProbes(address) ? 'probes' : undefined)
}

function arrive(from?: string): void {
  draw()
  const section = place() === from ? undefined : sectionNamed(place())
  section?.scrollIntoView()
  section?.querySelector('a')?.focus({ preventScroll: true })
}

/** Views differ in height, so this holds the section that is being read where it is on the screen. */
function switchView(view: string, bar: Element): void {
  const { top: barTop, bottom: barBottom } = bar.getBoundingClientRect()
  const inSight = shownSections()
    .map((section) => ({ name: section.dataset.section, box: section.getBoundingClientRect() }))
    .filter(({ box }) => box.bottom > barBottom && box.top < innerHeight / 2)
  go({ view, page: undefined })
  const held = inSight.find(({ name }) => sectionNamed(name))
  const now = held && sectionNamed(held.name)?.getBoundingClientRect()
  // Until the bar sticks, all that changes lies below it.
  if (held && now && barTop <= 0) scrollBy(0, now.top - held.box.top)
}

document.addEventListener('change', ({ target }) => {
  const control = target as HTMLInputElement
  if (control.name === 'view') switchView(control.value, control.closest('.views') ?? control)
  if (control.name === 'sizes') go({ sizes: control.value })
})
// A link has to scroll even where the address is about its section already.
document.addEventListener('click', (event) => {
  const link = (event.target as Element).closest<HTMLAnchorElement>('a[href^="#"]')
  // With these keys the browser opens a tab or a window.
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return
  event.preventDefault()
  if (link.hash !== location.hash) history.pushState(null, '', link.hash)
  arrive()
})
// Back, Forward, and an address that was typed in.
addEventListener('popstate', () => arrive(place()))
arrive()
