import { memoizeFor } from '../../support/collections.js'
import { oneLine } from '../../text/plain-text.js'
import { type CountTokens, cutToLength } from '../../text/tokenizer.js'
import { type Item, isToolCall, type TurnMessage, type TurnToolCall } from '../../turns/turn.js'
import type { RecallParameters } from './parameters.js'

const HEADING_LENGTH = 120
const LABEL_LENGTH = 40
/** The places to cut at, best first. */
const BREAKS = ['\n', '. ', '。', ', ', ' ']

/** The line above an item's excerpts, which says whose words or which call they are from. */
export function headingOf(item: Item): string {
  const source = isToolCall(item) ? item.callText : labelOf(item)
  const start = oneLine(cutToLength(source, HEADING_LENGTH))
  return `[from ${start}${source.length > HEADING_LENGTH ? '…' : ''}]\n`
}

/** The speaker or role that a message starts with. */
export function labelOf({ text }: Item): string {
  return cutToLength(text, Math.min(LABEL_LENGTH, Math.max(0, text.indexOf(':'))))
}

/** The item's text in blocks of about `tokens` each. Only white space is lost, and a call that its heading shows. */
export function cutIntoPassages(item: Item, tokens: number): string[] {
  const length = Math.max(16, Math.round((tokens * item.text.length) / item.tokens))
  const inHeading = isToolCall(item) && item.result && item.callText.length <= HEADING_LENGTH
  const passages: string[] = []
  for (let start = inHeading ? item.callText.length : 0; start < item.text.length; ) {
    const rest = item.text.length - start
    const piece = rest <= length * 1.25 ? item.text.slice(start) : upToBreak(item.text.slice(start), length)
    if (piece.trim()) passages.push(`… ${piece.trim()}\n`)
    start += piece.length
  }
  return passages
}

export function upToBreak(text: string, length: number): string {
  const most = cutToLength(text, length)
  for (const mark of BREAKS) {
    const at = most.lastIndexOf(mark)
    if (at >= length / 3) return most.slice(0, at + mark.length)
  }
  return most
}

const COMMAND = /(?:[.!:;,\n] ?|\b(?:please|and|but|so) )(?:always|never|do not|don['’]?t|avoid|only|make sure)\b/i
const RULE = /\b(?:from now on|going forward|in future|must|mustn['’]t|not allowed|under no circumstances)\b/i

/** Whether the user seems to lay down a rule here. It knows English wording only. */
export function isInstruction(item: TurnMessage | TurnToolCall, text: string): boolean {
  return !isToolCall(item) && item.role === 'user' && (COMMAND.test(text) || RULE.test(text))
}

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
