import { isDeepStrictEqual } from 'node:util'
import type { ProviderMessage } from '../messages/message-format.js'
import { copyOf, isSameJson } from '../support/json.js'
import { Conversation } from './conversation.js'
import type { MessageReading } from './reading.js'

interface Followed {
  conversation: Conversation
  /** For each message of the history that it was last given. */
  readings: MessageReading[]
  /** Unlike a hash, a copy is checked without reading its text, which makes it cheap to look for edits at every step. */
  copies: ProviderMessage[]
}

const MOST_CONVERSATIONS = 8

/** Saves reading and indexing a history anew at each step. It changes the speed, never the result. */
export class RecentConversations {
  /** The last used comes first. */
  private known: Followed[] = []

  constructor(private readonly read: (message: ProviderMessage) => MessageReading) {}

  /** `messages` are those after the system prompt. */
  follow(messages: readonly ProviderMessage[], setting: Conversation['setting']): Followed {
    let best: Followed | undefined
    let same = 0
    for (const one of this.known) {
      const count = this.countSame(one, messages)
      if (count > same) [best, same] = [one, count]
      if (count > 0 && count >= one.conversation.next && one.conversation.steps.length > 0) break
    }

    const readings = best?.readings.slice(0, same) ?? []
    const copies = best?.copies.slice(0, same) ?? []
    for (const message of messages.slice(same)) {
      readings.push(this.read(message))
      copies.push(copyOf(message))
    }
    const earlier = best?.conversation ?? new Conversation(setting)
    const holding = earlier.turnsThatHold(readings, same)
    const goesOn = earlier.setting.capacity === setting.capacity && earlier.rewindTo(holding)
    const conversation = goesOn ? earlier : earlier.fork(holding, setting)
    conversation.extend(readings)

    const now = { conversation, readings, copies }
    this.known = [now, ...this.known.filter((one) => one.conversation !== conversation)].slice(0, MOST_CONVERSATIONS)
    return now
  }

  private countSame({ readings, copies }: Followed, messages: readonly ProviderMessage[]): number {
    for (let index = 0; ; index++) {
      const message = messages[index]
      const copy = copies[index]
      if (!message || !copy) return index
      if (isSameJson(message, copy)) continue
      // A moved cache breakpoint or a copied image changes nothing that is read.
      if (!isDeepStrictEqual(this.read(message), readings[index])) return index
      copies[index] = copyOf(message)
    }
  }
}
