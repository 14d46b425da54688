import { labelOf } from '../../store/arm.js'
import { unique } from '../../support/collections.js'

/** How a strategy is drawn. The marker and the dash tell strategies apart where colour cannot. */
export interface SeriesStyle {
  /** A class that sets `color`. */
  colour: string
  /** A path around the origin. */
  marker: string
  dash?: string
}

export type StyleOf = (strategy: string) => SeriesStyle

const MARKERS = {
  circle: 'M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0',
  square: 'M-4-4h8v8h-8z',
  up: 'M0-5.5l5.5 9.5h-11z',
  down: 'M0 5.5l5.5-9.5h-11z',
  diamond: 'M0-6l5.5 6-5.5 6-5.5-6z',
  star: 'M0-6.5l1.9 4.1 4.5.5-3.3 3.1.9 4.4-4-2.2-4 2.2.9-4.4-3.3-3.1 4.5-.5z',
  plus: 'M-2-5.5h4v3.5h3.5v4h-3.5v3.5h-4v-3.5h-3.5v-4h3.5z',
  right: 'M5.5 0l-9.5 5.5v-11z',
  hourglass: 'M-5-5h10l-4 5 4 5h-10l4-5z',
  left: 'M-5.5 0l9.5 5.5v-11z',
  bar: 'M-6-2.5h12v5h-12z',
}

const SLOTS = [
  { owner: 'compact', light: '#c2410c', dark: '#fb923c', marker: MARKERS.square },
  { owner: 'thrift', light: '#047857', dark: '#34d399', marker: MARKERS.up },
  { owner: 'naive', light: '#7e22ce', dark: '#c4a1ff', marker: MARKERS.diamond },
  { owner: 'tail', light: '#8a6a00', dark: '#e3c341', marker: MARKERS.down },
  { owner: 'compact-rolling', light: '#be185d', dark: '#f783b8', marker: MARKERS.plus },
  { owner: 'ranked', light: '#1d5fd6', dark: '#6cb0ff', marker: MARKERS.circle },
  { owner: 'hybrid', light: '#0e7490', dark: '#3ed4e8', marker: MARKERS.star },
  { owner: 'mask', light: '#4d7c0f', dark: '#a9d45b', marker: MARKERS.right },
  { owner: 'recorded', light: '#7c4a32', dark: '#d3ab92', marker: MARKERS.hourglass },
  { owner: 'full', light: '#646c78', dark: '#9aa4b2', marker: MARKERS.bar, dash: '2 4' },
  { owner: 'steady', light: '#b91c1c', dark: '#f87171', marker: MARKERS.left },
]

export function colourRules(scheme: 'light' | 'dark'): string {
  return SLOTS.map((slot, index) => `.c${index}{color:${slot[scheme]}}`).join('')
}

/** A built-in strategy looks the same in every report. Others take the styles that are left. */
export function seriesStyles(strategies: readonly string[]): StyleOf {
  const names = unique(strategies.map((strategy) => labelOf({ strategy })))
  const taken = SLOTS.map(({ owner }) => (names.includes(owner) ? owner : undefined))
  for (const name of names.filter((one) => !taken.includes(one))) {
    const free = taken.indexOf(undefined)
    taken[free < 0 ? taken.length : free] = name
  }
  return (strategy) => {
    const place = taken.indexOf(labelOf({ strategy }))
    const [slot, round] = [place % SLOTS.length, Math.floor(place / SLOTS.length)]
    return {
      colour: `c${slot}`,
      marker: SLOTS[(slot + round) % SLOTS.length]?.marker ?? MARKERS.circle,
      dash: round > 0 ? `${4 * round + 2} 3` : SLOTS[slot]?.dash,
    }
  }
}
