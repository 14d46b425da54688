import { type Item, sourceOf } from '../../turns/turn.js'
import { defineStrategy } from '../define-strategy.js'
import type { Omission } from '../strategy.js'
import { Tail } from './tail.js'

const description = "Only the user's messages. A control: where it does well, the probes have a shortcut."

export const userMessages = defineStrategy('user-messages', {}, (setting) => new UserMessages(setting), { description })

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
