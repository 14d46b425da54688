/** @jsxRuntime automatic @jsxImportSource preact */
// What both the written page and its script draw.
import type { ComponentChildren, VNode } from 'preact'
import { excerptAround } from '../../text/plain-text.js'
import { anyOfWords } from '../outcome.js'
import type { SeriesStyle } from './series.js'

const LONGEST_NAME = 60

export function SeriesName({ name, series }: { name: string; series: SeriesStyle }): VNode {
  return (
    <span class="name">
      <svg class={`key ${series.colour}`} viewBox="-7 -7 14 14" aria-hidden="true">
        <path d={series.marker} />
      </svg>
      {excerptAround(name, LONGEST_NAME)}
    </span>
  )
}

interface QuotedProps {
  title?: ComponentChildren
  text: string
  marks?: readonly string[]
}

/** Recorded text, with some words highlighted. */
export function Quoted({ title, text, marks = [] }: QuotedProps): VNode {
  const parts = text.trim().split(anyOfWords(marks))
  return (
    <figure>
      <figcaption>{title}</figcaption>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: What may scroll has to be within reach of the keyboard. */}
      <pre tabIndex={0}>{parts.map((part, index) => (index % 2 ? <mark>{part}</mark> : part))}</pre>
    </figure>
  )
}
