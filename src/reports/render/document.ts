import type { ProbeTable } from '../browser/probe-data.js'
import type { Chart, Range } from './charts.js'
import type { SeriesStyle } from './series.js'

/**
 * A report, unescaped. The terminal, Markdown and HTML each lay the same blocks out in their own way, and leave out
 * those that are empty. Only a page has charts, an index, folds, choices, columns, the explorer and links.
 */
export type Document = readonly (DocumentBlock | false | undefined)[]

/** A string or a span is a paragraph. The terminal shows a line break in it as an escape: it may come from an id. */
export type DocumentBlock =
  | string
  | Span
  | Lines
  | Table
  | Section
  | Fold
  | Quotation
  | Choice
  /** What a report opens with. */
  | { verdict: string; tone?: Tone }
  /** Links to the sections that are not within another. */
  | { index: true }
  | { list: readonly Phrase[] }
  | { notes: readonly string[]; title?: string }
  | { fields: readonly (readonly [name: string, value: string | Lines | Table])[] }
  | { lead: Phrase; indented: Document; id?: string }
  /** Two or three parts, which a page that is wide enough sets side by side. */
  | { beside: readonly Document[] }
  | { chart: Chart }
  /** Every probe, in the bytes that the rest of the page leaves. */
  | { explorer(bytes: number): Promise<ProbeTable> }

export type Tone = 'good' | 'bad' | 'soft'

export type Phrase = string | Span | readonly (string | Span)[]

/** Words, and how a page sets them. Other formats show `text` and `small`. */
export interface Span {
  text: string
  /** Follows in small type, as an interval does. In a table's head it is the second line. */
  small?: string
  /** Small type for which only a page has room. */
  gloss?: string
  tone?: Tone
  strong?: boolean
  /** What follows the # of a link within the page: an `id`, or an address of the explorer. */
  link?: string
  /** The marker that the charts give it. */
  series?: SeriesStyle
  /** In a table, from 0 to 1: how strongly its cell is shaded, and how long its bar is. */
  shade?: number
  bar?: number
  range?: Range
}

export interface Lines {
  lines: readonly Phrase[]
}

/** One with no rows is empty. */
export interface Table {
  /** A line break here is kept, so pass a user's words through `plainLine`. */
  head?: readonly (string | Span)[]
  rows: readonly (readonly (string | Span)[])[]
  /** So many columns come first and hold words: one, unless it says otherwise. The rest hold figures. */
  textColumns?: number
  footnote?: string | false
  /** On a page, a matrix has equally wide columns, and an overview has a description in its second. */
  layout?: 'matrix' | 'overview'
}

export interface Section {
  section: string
  /** Its anchor, by default its title in lower case with hyphens. Links hold for as long as it stays the same. */
  id?: string
  caption?: string
  body: Document
}

/** Closed at first. */
interface Fold {
  fold: string
  body: Document
}

/** Recorded text, with its line breaks. */
export interface Quotation {
  quote: string
  title?: Phrase
  /** A page highlights these words in it. */
  marks?: readonly string[]
}

/** A page shows one option at a time, and keeps its `id` in this field of its address. That takes the explorer's script. */
export interface Choice {
  choose: 'view' | 'sizes'
  label: string
  options: readonly { id: string; name: string; body: Document }[]
}

/** A phrase as formats without styles show it. */
export function wordsOf(phrase: Phrase, beforeSmall = ' '): string {
  if (typeof phrase === 'string') return phrase
  if ('text' in phrase) return phrase.small ? phrase.text + beforeSmall + phrase.small : phrase.text
  return phrase.map((part) => wordsOf(part)).join('')
}

/** The blocks that have something to show. */
export function blocksOf(document: Document): DocumentBlock[] {
  return document.flatMap((block) => (block && (typeof block === 'string' || partsIn(block) > 0) ? [block] : []))
}

function partsIn(block: Exclude<DocumentBlock, string>): number {
  if ('rows' in block) return block.rows.length
  if ('lines' in block) return block.lines.length
  if ('list' in block) return block.list.length
  if ('notes' in block) return block.notes.length
  if ('fields' in block) return block.fields.length
  if ('options' in block) return block.options.length
  if ('body' in block) return blocksOf(block.body).length
  return 'beside' in block ? blocksOf(block.beside.flat()).length : 1
}

/** A figure with its interval, if it has one, in small type. */
export function estimate(
  measure: { mean: number; low?: number; high?: number } | undefined,
  format: (value: number | undefined) => string,
): Span {
  const small = measure?.low === undefined ? undefined : `[${format(measure.low)}, ${format(measure.high)}]`
  return { text: format(measure?.mean), small }
}
