import { groupBy, memoizeWeakly, sum } from '../../support/collections.js'
import type { CountTokens } from '../../text/tokenizer.js'
import type { Item } from '../../turns/turn.js'
import { layOut } from '../fit-to-budget.js'
import type { CutItem, Passage } from '../recall/catalogue.js'

/** Words of the history that can be quoted: a passage of the index, or a detail. Those of one `parent` share a line. */
export interface Quote extends Pick<Passage, 'text' | 'tokens' | 'index'> {
  readonly parent: Pick<CutItem, 'item' | 'start' | 'end' | 'heading'>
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
  private readonly parents = new Set<Quote['parent']>()
  private readonly dates = new Set<string>()

  constructor(private readonly countTokens: CountTokens) {}

  take(one: Quote, room: number): boolean {
    const { parent } = one
    const { dateLine } = parent.item
    const date = dateLine && !this.dates.has(dateLine) ? this.countTokens(dateLine) : 0
    const used = this.used + one.tokens + date + (this.parents.has(parent) ? 0 : parent.heading.tokens)
    if (used > room) return false
    this.used = used
    this.quotes.push(one)
    this.parents.add(parent)
    if (dateLine) this.dates.add(dateLine)
    return true
  }
}

function withoutLast(quotes: readonly Quote[], excess: number): readonly Quote[] {
  const firsts = new Set([...groupBy(quotes, ({ parent }) => parent).values()].map(([first]) => first))
  let freed = 0
  const cut = quotes.findLastIndex((one) => {
    freed += one.tokens + (firsts.has(one) ? one.parent.heading.tokens : 0)
    return freed >= excess
  })
  return quotes.slice(0, Math.max(0, cut))
}

function blocksOf({ heading, quotes }: Section): string[] {
  const inOrder = quotes.toSorted((a, b) => a.parent.item.position - b.parent.item.position || a.index - b.index)
  const lines = [...groupBy(inOrder, ({ parent }) => parent)].map(([parent, own]) => ({
    text: lineOf(parent, own),
    dateLine: parent.item.dateLine,
  }))
  return [...(heading ? [heading] : []), ...layOut(lines)]
}

/** Most lines are quoted again and again, and a string that has been counted before is cheap to count. */
const lastLineOf = memoizeWeakly((_parent: Quote['parent']) => ({ quotes: [] as readonly Quote[], text: '' }))

function lineOf(parent: Quote['parent'], quotes: readonly Quote[]): string {
  const last = lastLineOf(parent)
  if (last.quotes.length !== quotes.length || quotes.some((one, at) => one !== last.quotes[at])) {
    last.quotes = quotes
    last.text = writeLine(parent, quotes)
  }
  return last.text
}

/** Quoted words have no line break, so they cannot start a line. Nor may they look like our marks. */
function writeLine({ item, heading, start, end }: Quote['parent'], quotes: readonly Quote[]): string {
  let words = ''
  let next = start
  for (const { text, index } of quotes) {
    words += `${index === next ? '' : ' …'} ${text}`
    next = index + 1
  }
  const defused = (text: string): string => text.replace(MARKUP, '‹').replace(LINE_START, '($1)')
  return `${lineStart(item, defused(heading.text))}${defused(words).trimEnd()}${next === end ? '' : ' …'}\n`
}
