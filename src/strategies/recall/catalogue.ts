import { memoizeFor } from '../../support/collections.js'
import type { CountTokens } from '../../tokens/tokenizer.js'
import { type Item, isToolCall, type TurnMessage, type TurnToolCall } from '../../turns/turn.js'
import type { RecallParameters } from './parameters.js'
import { cutIntoPassages, headingOf } from './passages.js'

interface Block {
  readonly text: string
  readonly tokens: number
}

/** A run of items with one date, which needs one date line at most. */
export type Day = Block

export interface Entry {
  readonly item: TurnMessage | TurnToolCall
  /** Its passages are those from `start` up to `end`. */
  readonly start: number
  readonly end: number
  /** Stands above its excerpts. An item without one is its own only passage. */
  readonly heading?: Block
  readonly day?: Day
}

interface CatalogueEntry extends Entry {
  /** What it and all before it take, whole and with their date lines. */
  readonly tokensSoFar: number
}

/** The unit of recall: a small item, or a part of a large one. */
export interface Passage extends Block {
  readonly index: number
  readonly entry: Entry
}

// All the replays of a session are given the same items, so they can share the work on each.
const excerptsOf = memoizeFor((tokens: number, item: Item) => cutIntoPassages(item, tokens))

/** The history as passages, each cut and counted once. */
export class Catalogue {
  readonly entries: CatalogueEntry[] = []
  readonly passages: Passage[] = []
  private day?: Day

  constructor(
    private readonly countTokens: CountTokens,
    private readonly parameters: RecallParameters,
  ) {}

  /** Returns the item's passages. */
  add(item: TurnMessage | TurnToolCall): Passage[] {
    const { passageTokens, wholeMessageTokens } = this.parameters
    const large = item.tokens > (isToolCall(item) ? 1.5 * passageTokens : wholeMessageTokens)
    const excerpts = large ? excerptsOf(passageTokens, item).map((text) => this.toBlock(text)) : []
    const parts = excerpts.length > 0 ? excerpts : [item]
    const newDay = item.dateLine && item.dateLine !== this.day?.text ? this.toBlock(item.dateLine) : undefined
    this.day = newDay ?? this.day
    const entry: CatalogueEntry = {
      item,
      start: this.passages.length,
      end: this.passages.length + parts.length,
      heading: excerpts.length > 0 ? this.toBlock(headingOf(item)) : undefined,
      day: item.dateLine ? this.day : undefined,
      tokensSoFar: (this.entries.at(-1)?.tokensSoFar ?? 0) + (newDay?.tokens ?? 0) + item.tokens,
    }
    this.entries.push(entry)
    for (const { text, tokens } of parts) this.passages.push({ text, tokens, index: this.passages.length, entry })
    return this.passages.slice(entry.start)
  }

  /** How many entries have a position below this one. */
  countBefore(position: number): number {
    return this.entries.findLastIndex(({ item }) => item.position < position) + 1
  }

  private toBlock(text: string): Block {
    return { text, tokens: this.countTokens(text) }
  }
}
