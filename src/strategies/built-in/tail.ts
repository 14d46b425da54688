import type { Item, Turn } from '../../turns/turn.js'
import { defineStrategy } from '../define-strategy.js'
import { layOut, newestThatFit, tooOld } from '../fit-to-budget.js'
import type { Context, Memory, Omission, Setting } from '../strategy.js'

const description = 'The newest messages and tool results that fit.'

export const tail = defineStrategy('tail', {}, (setting) => new Tail(setting), { description })

export class Tail implements Memory {
  readonly ignoresQuery = true
  protected readonly pieces: Item[] = []
  private readonly history: Turn[] = []
  private largest = 0

  constructor(protected readonly setting: Setting) {}

  observe(turn: Turn): void {
    this.history.push(turn)
    for (const item of turn.items) {
      this.largest = Math.max(this.largest, this.tokensAlone(item))
      this.add(item)
    }
  }

  assemble(_query: string, budget: number): Context {
    // An item that cannot fit even alone is passed over, or it would hide all that came before it.
    const fits = (item: Item): boolean => this.tokensAlone(item) <= budget
    const candidates = this.largest > budget ? this.pieces.filter(fits) : this.pieces
    const kept = newestThatFit(candidates, budget, this.setting.countTokens)
    return {
      blocks: layOut(kept),
      omissions: () => [
        ...this.leftOut(),
        {
          items: this.pieces.filter((item) => !fits(item)),
          cause: 'shed',
          detail: 'It is larger than the whole budget.',
        },
        tooOld(this.history, kept[0]),
      ],
    }
  }

  protected add(item: Item): void {
    this.pieces.push(item)
  }

  protected leftOut(): Omission[] {
    return []
  }

  private tokensAlone({ tokens, dateLine }: Item): number {
    return dateLine ? tokens + this.setting.countTokens(dateLine) : tokens
  }
}
