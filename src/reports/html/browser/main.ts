import { element as el } from './element.js'
import { probeDetail } from './probe-detail.js'
import type { Entry, ProbeTable, Result } from './table-data.js'

/** Wires up the controls, and draws the grid a page at a time. */
function startPage(): void {
  const PAGE_SIZE = 20
  const byId = <T extends HTMLElement>(id: string): T => document.getElementById(id) as T
  const table: ProbeTable = JSON.parse(byId('probe-table').textContent ?? '')
  const { texts, columns, probes } = table
  const [search, disputed] = [byId<HTMLInputElement>('search'), byId<HTMLInputElement>('disputed')]
  const [kind, outcome] = [byId<HTMLSelectElement>('kind'), byId<HTMLSelectElement>('outcome')]
  const [previous, next] = [byId<HTMLButtonElement>('previous'), byId<HTMLButtonElement>('next')]
  let view = 0
  let first = 0

  const inView = (probe: Entry): Result[][] => probe.results.filter((_, column) => columns[column]?.view === view)
  const matches = (probe: Entry, words: string[]): boolean => {
    if (disputed.checked && !probe.disputed.includes(view)) return false
    if (kind.selectedIndex > 0 && probe.kind !== kind.value) return false
    const results = inView(probe).flat()
    if (results.every(({ word }) => texts[word] === 'not-applicable')) return false
    if (outcome.selectedIndex > 0 && !results.some(({ word }) => texts[word] === outcome.value)) return false
    if (words.length === 0) return true
    const pooled = [
      probe.question,
      ...probe.evidence.map(({ text }) => text),
      ...results.flatMap((one) => one.reply ?? []),
    ]
    const all = [probe.session, probe.id, probe.kind, ...probe.answers, ...pooled.map((text) => texts[text])]
    const folded = all.join('\n').toLowerCase()
    return words.every((word) => folded.includes(word))
  }

  const cell = (results: Result[]): HTMLElement => {
    const scored = results.flatMap(({ value }) => value ?? [])
    const words = [...new Set(results.map(({ word }) => texts[word]))].join(', ')
    if (scored.length === 0) return el('td', 'soft', words || '–')
    const mean = scored.reduce((total, value) => total + value) / scored.length
    const figure = mean % 1 === 0 ? '' : ` ${mean.toFixed(2)}`
    return el('td', mean < 0.5 ? 'bad' : 'good', `${mean < 0.5 ? '✗' : '✓'}\u00a0${words}${figure}`)
  }

  const row = (probe: Entry): HTMLElement => {
    const question = texts[probe.question] || '(no question)'
    const opener = el('button', '', question.length > 140 ? `${question.slice(0, 140)}…` : question)
    const head = el('th', '', opener, el('small', '', `${probe.session} · ${probe.id} · ${probe.kind}`))
    head.setAttribute('scope', 'row')
    const node = el('tr', '', head, ...inView(probe).map(cell))
    node.addEventListener('click', () => {
      const dialog = byId<HTMLDialogElement>('probe')
      byId('detail').replaceChildren(probeDetail(table, probe, view))
      dialog.showModal()
      dialog.scrollTop = 0
      for (const text of dialog.querySelectorAll('pre'))
        text.scrollTop = (text.querySelector('mark')?.offsetTop ?? 0) - text.clientHeight / 2
    })
    return node
  }

  const draw = (from: number): void => {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean)
    const found = probes.filter((probe) => matches(probe, words))
    const shown = found.slice(from, from + PAGE_SIZE)
    first = from
    byId('rows').replaceChildren(...shown.map(row))
    const range = `${from + 1}–${from + shown.length} of ${found.length.toLocaleString('en-US')}`
    byId('count').textContent = found.length > 0 ? range : 'No probe matches.'
    previous.disabled = from === 0
    next.disabled = from + PAGE_SIZE >= found.length
  }

  const showOnly = (name: 'view' | 'session', value: string): void => {
    for (const part of document.querySelectorAll<HTMLElement>(`[data-${name}]`))
      part.hidden = part.dataset[name] !== value
  }

  for (const name of [...new Set(probes.map((probe) => probe.kind))].sort()) kind.add(new Option(name, name))
  const outcomes = new Set(probes.flatMap(({ results }) => results.flat().map(({ word }) => texts[word])))
  for (const word of [...outcomes].sort()) outcome.add(new Option(word, word))
  byId('left-out').textContent = table.leftOut ?? ''
  byId('left-out').hidden = !table.leftOut

  byId('filters').addEventListener('input', () => draw(0))
  previous.addEventListener('click', () => draw(first - PAGE_SIZE))
  next.addEventListener('click', () => draw(first + PAGE_SIZE))
  for (const radio of document.querySelectorAll<HTMLInputElement>('[name=view]')) {
    radio.addEventListener('change', () => {
      view = Number(radio.value)
      showOnly('view', radio.value)
      draw(0)
    })
  }
  for (const select of document.querySelectorAll<HTMLSelectElement>('[name=session]')) {
    select.addEventListener('change', () => showOnly('session', select.value))
  }
  draw(0)
}

startPage()
