import { type Item, isToolCall, type TurnToolCall } from '../../turns/turn.js'
import { defineStrategy } from '../define-strategy.js'
import type { Omission, Setting } from '../strategy.js'
import { Tail } from './tail.js'

const description = 'The newest messages that fit, with old tool results replaced by a placeholder.'

export const mask = defineStrategy(
  'mask',
  { keepResults: 3 },
  (setting, { keepResults }) => new Mask(setting, keepResults),
  { description },
)

class Mask extends Tail {
  private readonly whole: { call: TurnToolCall; place: number }[] = []
  private readonly masked: Item[] = []

  constructor(
    setting: Setting,
    private readonly keepResults: number,
  ) {
    super(setting)
  }

  protected override add(item: Item): void {
    if (!isToolCall(item) || !item.result) {
      super.add(item)
    } else if (item.tokens > this.setting.capacity) {
      super.add(this.withoutResult(item))
    } else {
      this.whole.push({ call: item, place: this.pieces.length })
      super.add(item)
      const oldest = this.whole.length > this.keepResults ? this.whole.shift() : undefined
      if (oldest) this.pieces[oldest.place] = this.withoutResult(oldest.call)
    }
  }

  protected override leftOut(): Omission[] {
    return [{ items: this.masked, cause: 'shed', detail: 'Its result was masked.' }]
  }

  private withoutResult(call: TurnToolCall): Item {
    this.masked.push(call)
    const text = `${call.callText}result: [omitted]\n`
    return { ...call, text, tokens: this.setting.countTokens(text) }
  }
}
