import { type Item, isToolCall, sourceOf, type Turn, type TurnToolCall } from '../../turns/turn.js'
import { defineStrategy } from '../define-strategy.js'
import { layOut, newestThatFit, tooOld } from '../fit-to-budget.js'
import type { Context, Memory, Omission, Setting } from '../strategy.js'

export const tail = defineStrategy('tail', {}, (setting) => new Tail(setting), {
  description: 'The newest messages and tool results that fit.',
})

class Tail implements Memory {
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

export const mask = defineStrategy(
  'mask',
  { keepResults: 3 },
  (setting, { keepResults }) => new Mask(setting, keepResults),
  { description: 'The newest messages that fit, with old tool results replaced by a placeholder.' },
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

export const userMessages = defineStrategy('user-messages', {}, (setting) => new UserMessages(setting), {
  description: "Only the user's messages. A control: where it does well, the probes have a shortcut.",
})

class UserMessages extends Tail {
  private readonly others: Item[] = []

  protected override add(item: Item): void {
    if (sourceOf(item) === 'user') super.add(item)
    else this.others.push(item)
  }

  protected override leftOut(): Omission[] {
    return [{ items: this.others, cause: 'shed', detail: "Only the user's messages are kept." }]
  }
}
