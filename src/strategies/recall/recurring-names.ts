import { type Item, isToolCall } from '../../turns/turn.js'

const TOKEN = /\w[\w./-]{2,200}\w/g
const NAME_LIKE = /[a-zA-Z][_./][a-zA-Z]|[a-z][A-Z]|[a-zA-Z]-?\d\d/

/** What a passage's names are worth from now on, for each of its tokens, and the turn in which one last came up. */
export interface NameCredit {
  passage: number
  worth: number
  turn: number
}

interface Holder extends NameCredit {
  readonly tokens: number
  /** Names for each token. */
  readonly density: number
}

interface Name {
  mentions: number
  /** The mentions that somebody wrote, as against those that a tool printed. */
  uses: number
  worth: number
  holder: Holder
}

/**
 * An agent's next step tends to need the paths and identifiers that it has been using, and its query seldom says which.
 * Each name is credited only to the densest passage that has it, so a file read five times is not kept five times.
 */
export class RecurringNames {
  private readonly names = new Map<string, Name>()
  private item?: Item
  /** The names in the call of `item`. */
  private inCall?: Set<string>

  /** Call it for every passage, in order. Returns the credits that have changed. */
  add(text: string, { index, item, tokens }: { index: number; item: Item; tokens: number }): NameCredit[] {
    if (item !== this.item) [this.item, this.inCall] = [item, isToolCall(item) ? namesIn(item.callText) : undefined]
    const found = namesIn(text)
    if (found.size === 0) return []
    const holder = { passage: index, worth: 0, turn: item.turn, tokens, density: (found.size + 1) / tokens }
    const changed = new Set<Holder>()
    for (const spelling of found) {
      const name = this.names.get(spelling) ?? { mentions: 0, uses: 0, worth: 0, holder }
      if (name.mentions === 0) this.names.set(spelling, name)
      name.holder.worth -= name.worth / name.holder.tokens
      changed.add(name.holder)
      name.mentions++
      if (!this.inCall || this.inCall.has(spelling)) name.uses++
      name.worth = 0.1 + Math.log(name.mentions) + 2 * Math.log(1 + name.uses)
      if (holder.density >= name.holder.density) name.holder = holder
      name.holder.worth += name.worth / name.holder.tokens
      name.holder.turn = item.turn
      changed.add(name.holder)
    }
    return [...changed].map(({ passage, worth, turn }) => ({ passage, worth, turn }))
  }
}

function namesIn(text: string): Set<string> {
  return new Set(text.match(TOKEN)?.filter((token) => NAME_LIKE.test(token)))
}
