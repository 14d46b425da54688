/** @jsxRuntime automatic @jsxImportSource preact */
import type { ComponentChildren, VNode } from 'preact'
import type { Measure } from '../../stats/clustered-mean.js'
import { share } from '../../text/figures.js'
import { excerpt } from './excerpt.js'
import { baseName, type LookOf } from './looks.js'

const MOST_NOTES = 20

interface SectionProps {
  /** With it, the title is a link to the section. */
  id?: string
  title: string
  caption: string
  children?: ComponentChildren
}

export function Section({ id, title, caption, children }: SectionProps): VNode {
  return (
    <section id={id}>
      <h2>{id ? <a href={`#${id}`}>{title}</a> : title}</h2>
      <p class="caption">{caption}</p>
      {children}
    </section>
  )
}

export function Notes({ title, notes }: { title: string; notes: readonly string[] }): VNode | null {
  if (notes.length === 0) return null
  return (
    <aside class="notes">
      <h2>{title}</h2>
      <ul>
        {notes.slice(0, MOST_NOTES).map((note) => (
          <li>
            <Prose text={excerpt(note, 1000)} />
          </li>
        ))}
        {notes.length > MOST_NOTES && <li>And {notes.length - MOST_NOTES} more.</li>}
      </ul>
    </aside>
  )
}

/** Our own sentences, with flags set as code and each interval on one line. */
export function Prose({ text }: { text: string }): VNode {
  const parts = text.split(/(?<=^| )(--[a-z-]+(?: (?:[a-z]+:)?[A-Z]+\b)?|[a-z]+:MODEL|\[[-+\d.]+, [-+\d.]+\])/)
  const set = (part: string): VNode =>
    part.startsWith('[') ? <span class="interval">{part}</span> : <code>{part}</code>
  return <>{parts.map((part, index) => (index % 2 ? set(part) : part))}</>
}

export function Name({ strategy, lookOf }: { strategy: string; lookOf: LookOf }): VNode {
  const { colour, marker } = lookOf(strategy)
  return (
    <span class="name">
      <svg class={`key ${colour}`} viewBox="-7 -7 14 14" aria-hidden="true">
        <path d={marker} />
      </svg>
      {excerpt(baseName(strategy), 60)}
    </span>
  )
}

interface TableProps {
  /** Makes the columns equally wide, with small type on a line of its own. */
  matrix?: boolean
  head: ComponentChildren[]
  /** The cells are `td` elements. */
  rows: { head: ComponentChildren; cells: ComponentChildren }[]
}

export function Table({ matrix, head, rows }: TableProps): VNode {
  return (
    <div class="scroll">
      <table class={matrix ? 'matrix' : undefined}>
        <thead>
          <tr>
            {head.map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              <th scope="row">{row.head}</th>
              {row.cells}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

/** An estimate, with its interval in small type. */
export function WithInterval({ measure, format = share }: { measure?: Measure; format?: typeof share }): VNode {
  return (
    <span>
      {format(measure?.mean)}
      {measure?.low !== undefined && <small>{` [${format(measure.low)}, ${format(measure.high)}]`}</small>}
    </span>
  )
}

/** A share and its interval on a line from 0 to 1. */
export function Range({ measure, colour }: { measure?: Measure; colour: string }): VNode | null {
  if (!measure) return null
  const { mean, low = mean, high = mean } = measure
  const at = (value: number): string => `${(value * 100).toFixed(1)}%`
  return (
    <svg class={`range ${colour}`} aria-hidden="true">
      <path class="rule" d="M0 3v8m0-4h144m0-4v8" />
      <line class="line" x1={at(low)} x2={at(high)} y1={7} y2={7} />
      <circle class="marker" cx={at(mean)} cy={7} r={3.5} />
    </svg>
  )
}

/** Shows the parts of the page that belong to one view: a window, say. */
export function ViewPicker({ label, names }: { label: string; names: readonly string[] }): VNode | null {
  if (names.length < 2) return null
  return (
    <div class="views controls" role="radiogroup" aria-label={label}>
      <strong>{label}</strong>
      {names.map((name, view) => (
        <label>
          <input type="radio" name="view" value={view} checked={view === 0} autocomplete="off" /> {name}
        </label>
      ))}
    </div>
  )
}

/** The attributes of an element that belongs to one view. */
export function inView(view: number): { 'data-view': number; hidden: boolean } {
  return { 'data-view': view, hidden: view > 0 }
}
