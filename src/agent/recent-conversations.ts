import { isDeepStrictEqual } from 'node:util'
import type { ProviderMessage } from '../messages/message-format.js'
import { type Fields, isFields } from '../support/fields.js'
import { Conversation } from './conversation.js'
import type { Reading } from './reading.js'

/**
 * All of a value's keys and leaves in a row. Unlike a hash it reads no text: a string that is still the same one is
 * compared at once, which makes it cheap to check a long history for edits at every step.
 */
type Fingerprint = readonly unknown[]

const LIST = Symbol('list')
const FIELDS = Symbol('fields')
const END = Symbol('end')

function fingerprintOf(value: unknown, row: unknown[] = []): Fingerprint {
  if (Array.isArray(value)) {
    row.push(LIST)
    for (const element of value) fingerprintOf(element, row)
    row.push(END)
  } else if (hasFields(value)) {
    row.push(FIELDS)
    for (const key in value) {
      row.push(key)
      fingerprintOf(value[key], row)
    }
    row.push(END)
  } else row.push(value)
  return row
}

function matches(value: unknown, fingerprint: Fingerprint): boolean {
  return follow(value, fingerprint, 0) === fingerprint.length
}

/** Where the value ends in the row, or -1 if it differs. */
function follow(value: unknown, row: Fingerprint, start: number): number {
  const mark = row[start]
  let at = start + 1
  if (mark === LIST) {
    if (!Array.isArray(value)) return -1
    for (let index = 0; index < value.length && at >= 0; index++) at = follow(value[index], row, at)
  } else if (mark === FIELDS) {
    if (!isFields(value)) return -1
    for (const key in value) {
      if (row[at] !== key) return -1
      const field = value[key]
      at = field === row[at + 1] ? at + 2 : follow(field, row, at + 1)
      if (at < 0) return -1
    }
  } else return mark === value ? at : -1
  return at >= 0 && row[at] === END ? at + 1 : -1
}

/** Bytes, dates and URLs are leaves. */
function hasFields(value: unknown): value is Fields {
  return isFields(value) && !('byteLength' in value) && !('toJSON' in value)
}

interface Known {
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
      if (count > 0 && count >= one.conversation.next && one.conversation.steps.length > 0) break
    }

    const readings = best?.readings.slice(0, same) ?? []
    const fingerprints = best?.fingerprints.slice(0, same) ?? []
    for (const message of messages.slice(same)) {
      readings.push(this.read(message))
      fingerprints.push(fingerprintOf(message))
    }
    const earlier = best?.conversation ?? new Conversation(setting)
    const holding = earlier.turnsThatHold(readings, same)
    const goesOn = earlier.setting.capacity === setting.capacity && earlier.rewindTo(holding)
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
