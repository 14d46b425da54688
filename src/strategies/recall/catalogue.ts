import { memoizeWeakly } from '../../support/collections.js'
import type { CountTokens } from '../../text/tokenizer.js'
import { searchTerms } from '../../text/words.js'
import { type Item, isToolCall, type TurnMessage, type TurnToolCall } from '../../turns/turn.js'
import { type CountedText, type Cutter, labelOf } from './passages.js'
import { type NameCredit, RecurringNames } from './recurring-names.js'

/** An item, and where its passages are. */
export interface CutItem {
  readonly item: TurnMessage | TurnToolCall
  /** Its passages are those from `start` up to `end`. */
  readonly start: number
  readonly end: number
  /** It was not cut: it is its own only passage, and its heading is empty. */
  readonly isWhole: boolean
  readonly heading: CountedText
  /** Its date line. A run of items with one date has one object, and needs the line once. */
  readonly day?: CountedText
  /** What it and all before it take, whole and with their date lines. */
  readonly tokensSoFar: number
}

/** The unit of recall: a small item, or a part of a large one. */
export interface Passage extends CountedText {
  readonly index: number
  readonly parent: CutItem
  readonly isCode: boolean
  /** Each of its search terms once, and how many it has with repeats. */
  readonly terms: readonly Term[]
  readonly length: number
  /** A term adds 1 if no earlier passage holds it, a half if one does, and so on. */
  readonly novelty: number
  /** How its paths and identifiers change what it and earlier passages are worth. */
  readonly credits: readonly NameCredit[]
}

/** The passages that hold a search term, in order, and how often each does. */
export interface Term {
  readonly holders: number[]
  readonly counts: number[]
}

const NO_HEADING = { text: '', tokens: 0 }

const cataloguesFrom = memoizeWeakly((_first: Item) => new Map<Cutter, Catalogue>())

/**
 * A history, cut, counted and indexed. All replays of a session are given the same items, so they share one catalogue,
 * and the first to reach an item does the work. What it says of an item depends on no later one.
 */
export class Catalogue {
  readonly items: CutItem[] = []
  readonly passages: Passage[] = []
  readonly terms = new Map<string, Term>()
  private readonly names = new RecurringNames()
  private day?: CountedText

  constructor(
    private readonly cut: Cutter,
    private readonly countTokens: CountTokens,
  ) {}

  /** The one that all histories which start with this item use. */
  static sharedFrom(first: Item, cut: Cutter, countTokens: CountTokens): Catalogue {
    const known = cataloguesFrom(first).get(cut)
    const catalogue = known?.countTokens === countTokens ? known : new Catalogue(cut, countTokens)
    cataloguesFrom(first).set(cut, catalogue)
    return catalogue
  }

  add(item: TurnMessage | TurnToolCall): CutItem {
    const cut = this.cut(item, this.countTokens)
    const parts = cut?.parts ?? [{ text: item.text, tokens: item.tokens }]
    const { dateLine } = item
    const newDay = dateLine && dateLine !== this.day?.text && { text: dateLine, tokens: this.countTokens(dateLine) }
    if (newDay) this.day = newDay
    const parent: CutItem = {
      item,
      start: this.passages.length,
      end: this.passages.length + parts.length,
      isWhole: !cut,
      heading: cut?.heading ?? NO_HEADING,
      day: dateLine ? this.day : undefined,
      tokensSoFar: (this.items.at(-1)?.tokensSoFar ?? 0) + (newDay ? newDay.tokens : 0) + item.tokens,
    }
    this.items.push(parent)
    for (const { text, tokens, isCode = false } of parts) {
      const index = this.passages.length
      const searched = cut?.isHeadingSearched && index === parent.start ? `${cut.heading.text}\n${text}` : text
      const found = searchTerms(cut || isToolCall(item) ? searched : searched.slice(labelOf(item).length))
      const { terms, novelty } = this.post(found, index)
      const credits = this.names.add(searched, { index, item, tokens: tokens + parent.heading.tokens })
      this.passages.push({ text, tokens, index, parent, isCode, terms, length: found.length, novelty, credits })
    }
    return parent
  }

  private post(found: readonly string[], passage: number): Pick<Passage, 'terms' | 'novelty'> {
    const terms: Term[] = []
    let novelty = 0
    for (const text of found) {
      let term = this.terms.get(text)
      const held = term?.holders.length ?? 0
      if (term && term.holders[held - 1] === passage) {
        term.counts[held - 1] = (term.counts[held - 1] ?? 0) + 1
        continue
      }
      if (term) {
        term.holders.push(passage)
        term.counts.push(1)
      } else {
        term = { holders: [passage], counts: [1] }
        this.terms.set(text, term)
      }
      novelty += 1 / (1 + held)
      terms.push(term)
    }
    return { terms, novelty }
  }
}
