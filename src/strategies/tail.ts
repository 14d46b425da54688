import type { Item, Turn } from '../turns/turn.js'
import { defineStrategy } from './define-strategy.js'
import { layOut } from './lay-out.js'
import { newestThatFit } from './newest-that-fit.js'
import type { Memory, Omission, Setting } from './strategy.js'
import { tooOld } from './too-old.js'

/** The newest messages and tool results that fit. */
export const tail = defineStrategy('tail', {}, (setting) => new Tail(setting))

export class Tail implements Memory {
  protected readonly pieces: Item[] = []
  private readonly history: Turn[] = []
  private readonly oversized: Item[] = []

  constructor(protected readonly setting: Setting) {}

  observe(turn: Turn): void {
    this.history.push(turn)
    for (const item of turn.items) this.add(item)
  }

  assemble(_query: string, budget: number): { blocks: string[]; omissions(): Omission[] } {
    const kept = newestThatFit(this.pieces, budget, this.setting.countTokens)
    return { blocks: layOut(kept), omissions: () => [...this.leftOut(), tooOld(this.history, kept[0])] }
  }

  /** An item that can never fit is passed over, or it would hide all that came before it. */
  protected add(item: Item): void {
    ;(item.tokens <= this.setting.capacity ? this.pieces : this.oversized).push(item)
  }

  protected leftOut(): Omission[] {
    return [{ items: this.oversized, cause: 'shed', detail: 'It is larger than the whole budget.' }]
  }
}
