import { memoizeFor } from '../../support/collections.js'
import { isToolCall } from '../../turns/turn.js'
import type { Passage } from './catalogue.js'

const TOKEN = /\w[\w./-]{2,200}\w/g
const NAME_LIKE = /[a-zA-Z][_./][a-zA-Z]|[a-z][A-Z]|[a-zA-Z]-?\d\d/
/** A name that has not come up for this many turns counts half. */
const HALF_LIFE_TURNS = 200
/** The worth for each token at which a passage scores a half. */
const HALF_SCORE = 0.2

const namesIn = memoizeFor((text: string) => new Set(text.match(TOKEN)?.filter((token) => NAME_LIKE.test(token))))

interface Name {
  mentions: number
  /** The mentions that somebody wrote, as against those that a tool printed. */
  uses: number
  worth: number
  holder: Holder
}

/** A passage that has been credited with a name. */
interface Holder {
  /** Its place in the columns. */
  readonly row: number
  readonly tokens: number
  /** Names for each token. */
  readonly density: number
}

/**
 * An agent's next step tends to need the paths and identifiers that it has been using, and its query seldom says which.
 * Each name is credited only to the densest passage that has it, so a file read five times is not kept five times.
 */
export class RecurringNames {
  private readonly names = new Map<string, Name>()
  // Columns with a row for each holder: its passage, its names' worth for each token, and when one last came up.
  private readonly passages: number[] = []
  private readonly worths: number[] = []
  private readonly turns: number[] = []
  /** The names in the call that the passages now arriving belong to. */
  private inCall = new Set<string>()

  /** Call it for every passage, in order. */
  add({ text, tokens: ownTokens, index, entry: { item, heading, start } }: Passage): void {
    if (index === start && isToolCall(item)) this.inCall = namesIn(item.callText, item)
    const found = namesIn(index === start && heading ? heading.text + text : text, item)
    const tokens = ownTokens + (heading?.tokens ?? 0)
    const holder = { row: this.passages.length, tokens, density: (found.size + 1) / tokens }
    for (const spelling of found) {
      const name = this.names.get(spelling) ?? { mentions: 0, uses: 0, worth: 0, holder }
      if (name.mentions === 0) this.names.set(spelling, name)
      this.credit(name.holder, -name.worth)
      name.mentions++
      if (!isToolCall(item) || this.inCall.has(spelling)) name.uses++
      name.worth = 0.1 + Math.log(name.mentions) + 2 * Math.log(1 + name.uses)
      if (holder.density >= name.holder.density) name.holder = holder
      if (name.holder === holder) this.passages[holder.row] = index
      this.credit(name.holder, name.worth)
      this.turns[name.holder.row] = item.turn
    }
  }

  /** Adds up to `weight` to each holder's score. `emphasis` scales the names' worth. */
  score(scores: Float64Array, { now, weight, emphasis }: { now: number; weight: number; emphasis: number }): void {
    const { passages, worths, turns } = this
    for (let row = 0; row < passages.length; row++) {
      const passage = passages[row] ?? 0
      if (passage >= scores.length) break
      const worth = emphasis * (worths[row] ?? 0)
      const half = HALF_SCORE * (1 + (now - (turns[row] ?? 0)) / HALF_LIFE_TURNS)
      if (worth > 0) scores[passage] = (scores[passage] ?? 0) + (weight * worth) / (worth + half)
    }
  }

  private credit({ row, tokens }: Holder, worth: number): void {
    this.worths[row] = (this.worths[row] ?? 0) + worth / tokens
  }
}
