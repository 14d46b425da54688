import { normalise } from '../../text/normalise.js'
import type { Item } from '../../turns/turn.js'
import type { Context, Omission } from '../strategy.js'

/** A block that has this many characters from the start of a line of a reply, or all of a shorter reply, quotes it. */
const QUOTED_LENGTH = 40

/** One call of a function, as far as it tells what became of the history. */
export interface Change {
  /** The turn that it came before, from 0. */
  turn: number
  /** The blocks that went in, and those that came out. */
  before: readonly string[]
  after: readonly string[]
  replies: readonly string[]
}

interface Departure {
  turn: number
  withModel: boolean
}

/** Tells what a function dropped and which of its messages is a summary, from what went in and what came out. */
export class Losses {
  private readonly items: Item[] = []
  private readonly originals = new Set<string>()
  /** By block, the call that last took it out. */
  private readonly departures = new Map<string, Departure>()
  private readonly summaries = new Set<string>()
  private readonly quotes: string[] = []
  private readonly looked = new Set<string>()

  /** With `carries`, what a call took out stays out. Without, each call starts afresh, and may use earlier replies. */
  constructor(private readonly carries: boolean) {}

  add(items: readonly Item[], blocks: readonly string[]): void {
    for (const item of items) this.items.push(item)
    for (const block of blocks) this.originals.add(block)
  }

  /** Takes in a call for a turn. */
  commit(change: Change): void {
    if (change.before === change.after && change.replies.length === 0) return
    for (const block of this.summariesIn(change)) this.summaries.add(block)
    for (const quote of quotesOf(change.replies)) this.quotes.push(quote)
    if (!this.carries) return
    const departure = { turn: change.turn, withModel: change.replies.length > 0 }
    const kept = new Set(change.after)
    for (const block of change.before) if (!kept.has(block)) this.departures.set(block, departure)
  }

  /** The context of a probe. `blocks` are those of `change.after` that are history. */
  describe(change: Change, blocks: string[]): Context {
    if (change.before === change.after && this.departures.size === 0) return { blocks, omissions: () => [] }
    const [went, came] = [new Set(change.before), new Set(change.after)]
    const fresh = this.summariesIn(change)
    const isSummary = (block: string | undefined): boolean =>
      block !== undefined && (fresh.includes(block) || this.summaries.has(block))
    const now = { turn: change.turn, withModel: change.replies.length > 0 || (!this.carries && blocks.some(isSummary)) }

    const gone = new Map<Departure, Item[]>()
    let coveredTurns = 0
    for (const item of this.items) {
      if (came.has(item.text)) continue
      const departure = (went.has(item.text) ? undefined : this.departures.get(item.text)) ?? now
      if (!gone.get(departure)?.push(item)) gone.set(departure, [item])
      if (departure.withModel) coveredTurns = item.turn + 1
    }
    const omissions = (): Omission[] =>
      [...gone].map(([departure, items]) => omissionOf(items, departure, departure === now))

    const last = blocks.findLastIndex(isSummary)
    if (last < 0) return { blocks, omissions }
    let first = last
    while (isSummary(blocks[first - 1])) first--
    const block = blocks.slice(first, last + 1).join('')
    return { blocks: blocks.toSpliced(first, last + 1 - first, block), summary: { block, coveredTurns }, omissions }
  }

  /** The function's own blocks that quote a reply. Where it reworded a reply beyond that, the longest new one. */
  private summariesIn({ before, after, replies }: Change): string[] {
    const own = after.filter((block) => !this.originals.has(block) && !block.startsWith('tool '))
    const quotes = quotesOf(replies)
    const quoting = own.filter((block) => this.quotesEarlier(block) || holdsAny(block, quotes))
    if (quoting.length > 0 || replies.length === 0) return quoting
    const given = new Set(before)
    return own
      .filter((block) => !given.has(block))
      .sort((a, b) => b.length - a.length)
      .slice(0, 1)
  }

  private quotesEarlier(block: string): boolean {
    if (!this.looked.has(block) && holdsAny(block, this.quotes)) this.summaries.add(block)
    this.looked.add(block)
    return this.summaries.has(block)
  }
}

function quotesOf(replies: readonly string[]): string[] {
  return replies.flatMap((reply) => {
    const long = reply.split('\n').filter(({ length }) => length >= QUOTED_LENGTH)
    const samples = long.length > 0 ? [long[0], long.at(-1)].map((line) => line?.slice(0, QUOTED_LENGTH)) : [reply]
    return samples.flatMap((sample = '') => (normalise(sample) ? sample : []))
  })
}

function holdsAny(block: string, quotes: readonly string[]): boolean {
  return quotes.some((quote) => block.includes(quote))
}

function omissionOf(items: Item[], { turn, withModel }: Departure, forProbe: boolean): Omission {
  const what = `The function removed or shortened it ${forProbe ? 'for this probe' : `at turn ${turn + 1}`}`
  return withModel
    ? { items, cause: 'never-summarized', detail: `${what}, and did not send it to its model.`, shownIn: 'any' }
    : { items, cause: 'shed', detail: `${what}, with no model call.`, shownIn: 'any' }
}
