/** @jsxRuntime automatic @jsxImportSource preact */
import { render } from 'preact'
import { linkTo, NO_PROBE } from './address.js'
import type { PageState } from './page-state.js'

/** The sections that were written with the page. Each view has its own, under the same names. */
const sections = [...document.querySelectorAll('section')].flatMap((element) => {
  const heading = element.querySelector('h2')
  const title = heading?.textContent ?? ''
  const name = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '-')
  heading?.replaceChildren()
  return heading ? { element, heading, title, name } : []
})

/** Shows the view and the session's sizes that the address names, and makes links of the headings. */
export function showSections({ address, selection, go }: PageState): void {
  showOnly('view', String(selection.view))
  for (const radio of document.querySelectorAll<HTMLInputElement>('[name=view]'))
    radio.checked = radio.value === String(selection.view)
  const sizes = document.querySelector<HTMLSelectElement>('[name=sizes]')
  if (sizes) {
    sizes.value = address.sizes ?? ''
    sizes.selectedIndex = Math.max(0, sizes.selectedIndex)
    showOnly('sizes', sizes.value)
  }

  const link = ({ name, title }: (typeof sections)[number]) => {
    const changes = { ...NO_PROBE, section: name }
    const follow = (event: MouseEvent): void => {
      if (!isPlainClick(event)) return
      event.preventDefault()
      go(changes)
      scrollToSection(name)
    }
    return (
      <a href={linkTo({ ...address, ...changes })} onClick={follow}>
        {title}
      </a>
    )
  }
  for (const section of sections) render(link(section), section.heading)
  for (const contents of document.querySelectorAll('nav')) render(sections.filter(isShown).map(link), contents)
}

export function scrollToSection(name: string): void {
  const section = sections.find((one) => one.name === name && isShown(one))
  section?.element.scrollIntoView()
  section?.heading.querySelector('a')?.focus({ preventScroll: true })
}

/** Any other is left to the browser, which opens a tab or a window. */
export function isPlainClick({ ctrlKey, metaKey, shiftKey }: MouseEvent): boolean {
  return !(ctrlKey || metaKey || shiftKey)
}

function isShown({ element }: { element: Element }): boolean {
  return !element.closest('[hidden]')
}

function showOnly(name: 'view' | 'sizes', value: string): void {
  for (const part of document.querySelectorAll<HTMLElement>(`[data-${name}]`))
    part.hidden = part.dataset[name] !== value
}
