import { isDeepStrictEqual } from 'node:util'
import type { ProviderMessage } from '../messages/message-format.js'
import { Conversation } from './conversation.js'
import { type Fingerprint, fingerprintOf, matches } from './fingerprint.js'
import type { Reading } from './reading.js'

export interface Known {
  conversation: Conversation
  /** For each message of the history that it was last given. */
  readings: Reading[]
  fingerprints: Fingerprint[]
}

const MOST_CONVERSATIONS = 8

/** Saves reading and indexing a history anew at each step. It changes the speed, never the result. */
export class RecentConversations {
  /** The last used comes first. */
  private known: Known[] = []

  constructor(private readonly read: (message: ProviderMessage) => Reading) {}

  /** `messages` are those after the system prompt. */
  follow(messages: readonly ProviderMessage[], setting: Conversation['setting']): Known {
    let best: Known | undefined
    let same = 0
    for (const one of this.known) {
      const count = this.countSame(one, messages)
      if (count > same) [best, same] = [one, count]
      if (count > 0 && count >= one.conversation.next && one.conversation.turns.length > 0) break
    }

    const readings = best?.readings.slice(0, same) ?? []
    const fingerprints = best?.fingerprints.slice(0, same) ?? []
    for (const message of messages.slice(same)) {
      readings.push(this.read(message))
      fingerprints.push(fingerprintOf(message))
    }
    const earlier = best?.conversation ?? new Conversation(setting)
    const holding = earlier.turnsThatHold(readings, same)
    const goesOn = holding === earlier.turns.length && earlier.setting.capacity === setting.capacity
    const conversation = goesOn ? earlier : earlier.fork(holding, setting)
    conversation.extend(readings)

    const now = { conversation, readings, fingerprints }
    this.known = [now, ...this.known.filter((one) => one.conversation !== conversation)].slice(0, MOST_CONVERSATIONS)
    return now
  }

  private countSame({ readings, fingerprints }: Known, messages: readonly ProviderMessage[]): number {
    for (let index = 0; ; index++) {
      const message = messages[index]
      const fingerprint = fingerprints[index]
      if (!message || !fingerprint) return index
      if (matches(message, fingerprint)) continue
      // A moved cache breakpoint or a copied image changes nothing that is read.
      if (!isDeepStrictEqual(this.read(message), readings[index])) return index
      fingerprints[index] = fingerprintOf(message)
    }
  }
}
