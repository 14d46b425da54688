import { isToolCall } from '../../turns/turn.js'
import type { Passage } from './catalogue.js'

const TOKEN = /\w[\w./-]{2,200}\w/g
const NAME_LIKE = /[a-zA-Z][_./][a-zA-Z]|[a-z][A-Z]|[a-zA-Z]-?\d\d/
/** A name that has not come up for this many turns counts half. */
const HALF_LIFE_TURNS = 200
/** The worth for each token at which a passage scores a half. */
const HALF_SCORE = 0.2

interface Name {
  mentions: number
  /** The mentions that somebody wrote, as against those that a tool printed. */
  uses: number
  worth: number
  holder: Holder
}

interface Holder {
  readonly tokens: number
  /** Names for each token. */
  readonly density: number
  /** Of the names that it holds. */
  worth: number
  /** The last turn in which one of them came up. */
  turn: number
}

/**
 * An agent's next step tends to need the paths and identifiers that it has been using, and its query seldom says which.
 * Each name is credited only to the densest passage that has it, so a file read five times is not kept five times.
 */
export class RecurringNames {
  private readonly names = new Map<string, Name>()
  private readonly holders: Holder[] = []
  /** The names in the call that the passages now arriving belong to. */
  private inCall = new Set<string>()

  /** Call it for every passage, in order. */
  add({ text, tokens: ownTokens, index, entry }: Passage): void {
    const { item, heading, start } = entry
    const isFirst = index === start
    if (isFirst && isToolCall(item)) this.inCall = new Set(namesIn(item.callText))
    const found = new Set(namesIn(isFirst && heading ? heading.text + text : text))
    const tokens = ownTokens + (heading?.tokens ?? 0)
    const holder = { tokens, density: (found.size + 1) / tokens, worth: 0, turn: item.turn }
    this.holders.push(holder)
    for (const spelling of found) {
      const name = this.names.get(spelling) ?? { mentions: 0, uses: 0, worth: 0, holder }
      this.names.set(spelling, name)
      name.holder.worth -= name.worth
      name.mentions++
      if (!isToolCall(item) || this.inCall.has(spelling)) name.uses++
      name.worth = 0.1 + Math.log(name.mentions) + 2 * Math.log(1 + name.uses)
      if (holder.density >= name.holder.density) name.holder = holder
      name.holder.worth += name.worth
      name.holder.turn = item.turn
    }
  }

  /** From 0 up to 1. `emphasis` scales the names' worth. */
  score(passage: number, now: number, emphasis: number): number {
    const holder = this.holders[passage]
    if (!holder || holder.worth <= 0) return 0
    const worth = (emphasis * holder.worth) / (holder.tokens * (1 + (now - holder.turn) / HALF_LIFE_TURNS))
    return worth / (worth + HALF_SCORE)
  }
}

function namesIn(text: string): string[] {
  return (text.match(TOKEN) ?? []).filter((token) => NAME_LIKE.test(token))
}
