import { groupBy, sum } from '../../support/collections.js'
import type { CountTokens } from '../../text/tokenizer.js'
import type { Item } from '../../turns/turn.js'
import { layOut } from '../fit-to-budget.js'

/** Words of the history that can be quoted. Those of one `entry` share a line. */
export interface Quote {
  readonly text: string
  readonly tokens: number
  /** Its place among the entry's excerpts, which run from `start` up to `end`. */
  readonly index: number
  readonly entry: {
    readonly item: Item
    readonly start: number
    readonly end: number
    /** Whose words they are, and what that takes at the start of a line. */
    readonly source: { readonly text: string; readonly tokens: number }
  }
}

/** Quotes, best first, under a heading. */
export interface Section {
  heading?: string
  quotes: readonly Quote[]
}

/** Text that stands in a context for what was left out. Empty where nothing was worth quoting, or nothing fitted. */
export interface Quotation {
  readonly blocks: readonly string[]
  readonly tokens: number
  readonly sections: readonly Section[]
}

export const NO_QUOTATION: Quotation = { blocks: [], tokens: 0, sections: [] }

const OPENING = '<quoted-history>\n'
const CLOSING = '</quoted-history>\n'
const MARKUP = /<(?=[\s/\p{Cf}]*quoted)/giu
const LINE_START = /\[(\d+)\](?=[\s\p{Cf}]*(?:user|assistant|system|tool)\b)/giu

/** Whether the text is a quotation of ours that has come back, as a message or as the result of a search. */
export function isQuotation(text: string): boolean {
  return text.startsWith(OPENING)
}

export function lineStart({ turn }: Item, source: string): string {
  return `[${turn + 1}] ${source}:`
}

/** What the marks and the preface take. */
export function frameTokens(preface: string, countTokens: CountTokens): number {
  return sum([OPENING, preface, CLOSING].map((block) => countTokens(block)))
}

/** Lays the sections out within `room`. What does not fit goes from the end, so that the start stays cached. */
export function quote(preface: string, given: readonly Section[], room: number, countTokens: CountTokens): Quotation {
  const sections = given.filter(({ quotes }) => quotes.length > 0)
  for (let last = sections.at(-1); last; last = sections.at(-1)) {
    const blocks = [OPENING, preface, ...sections.flatMap(blocksOf), CLOSING]
    const tokens = sum(blocks.map((block) => countTokens(block)))
    if (tokens <= room) return { blocks, tokens, sections }
    const quotes = withoutLast(last.quotes, tokens - room)
    sections.splice(-1, 1, ...(quotes.length > 0 ? [{ ...last, quotes }] : []))
  }
  return NO_QUOTATION
}

/** Keeps count of what quotes will take, to within a few tokens a line. */
export class Picking {
  readonly quotes: Quote[] = []
  used = 0
  private readonly entries = new Set<Quote['entry']>()
  private readonly dates = new Set<string>()

  constructor(private readonly countTokens: CountTokens) {}

  take(one: Quote, room: number): boolean {
    const { entry } = one
    const { dateLine } = entry.item
    const date = dateLine && !this.dates.has(dateLine) ? this.countTokens(dateLine) : 0
    const used = this.used + one.tokens + date + (this.entries.has(entry) ? 0 : entry.source.tokens)
    if (used > room) return false
    this.used = used
    this.quotes.push(one)
    this.entries.add(entry)
    if (dateLine) this.dates.add(dateLine)
    return true
  }
}

function withoutLast(quotes: readonly Quote[], excess: number): readonly Quote[] {
  const firsts = new Set([...groupBy(quotes, ({ entry }) => entry).values()].map(([first]) => first))
  let freed = 0
  const cut = quotes.findLastIndex((one) => {
    freed += one.tokens + (firsts.has(one) ? one.entry.source.tokens : 0)
    return freed >= excess
  })
  return quotes.slice(0, Math.max(0, cut))
}

function blocksOf({ heading, quotes }: Section): string[] {
  const inOrder = quotes.toSorted((a, b) => a.entry.item.position - b.entry.item.position || a.index - b.index)
  const lines = [...groupBy(inOrder, ({ entry }) => entry)].map(([entry, own]) => ({
    text: lineOf(entry, own),
    dateLine: entry.item.dateLine,
  }))
  return [...(heading ? [heading] : []), ...layOut(lines)]
}

/** Quoted words have no line break, so they cannot start a line. Nor may they look like our marks. */
function lineOf({ item, source, start, end }: Quote['entry'], quotes: readonly Quote[]): string {
  let words = ''
  let next = start
  for (const { text, index } of quotes) {
    words += `${index === next ? '' : ' …'} ${text}`
    next = index + 1
  }
  const defused = (text: string): string => text.replace(MARKUP, '‹').replace(LINE_START, '($1)')
  return `${lineStart(item, defused(source.text))}${defused(words).trimEnd()}${next === end ? '' : ' …'}\n`
}
