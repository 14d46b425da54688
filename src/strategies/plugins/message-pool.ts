import type { MessageFormat, ProviderMessage } from '../../messages/message-format.js'
import { type Checked, checkMessage } from '../../messages/why-rejected.js'
import { memoize } from '../../support/collections.js'
import { isFields } from '../../support/fields.js'

/** A message as the provider would get it. The function never sees this copy, so it cannot change. */
export interface Known extends Checked {
  message: ProviderMessage
}

/** A place in an array, with the copy of its message that the function is given. */
export interface Slot {
  known: Known
  lent?: ProviderMessage
}

/**
 * The messages of one replay. A function may change what it is given, but copying a long history for every call would
 * take longer than all else. So it gets the same copies again, and one that it has changed is replaced.
 */
export class MessagePool {
  private readonly knownOf: (json: string) => Known
  private readonly lenders = new WeakMap<object, Slot>()

  constructor(format: MessageFormat) {
    this.knownOf = memoize((json: string) => {
      const message = JSON.parse(json)
      return { message, ...checkMessage(format, message) }
    })
  }

  slotOf(message: unknown): Slot {
    const lender = isFields(message) ? this.lenders.get(message) : undefined
    if (lender && isSameJson(message, lender.known.message)) return lender
    return { known: this.knownOf(JSON.stringify(message) ?? 'null') }
  }

  lend(slots: readonly Slot[]): ProviderMessage[] {
    return slots.map((slot) => {
      if (!slot.lent) {
        slot.lent = copyOf(slot.known.message)
        this.lenders.set(slot.lent, slot)
      }
      return slot.lent
    })
  }

  /** Call after each `lend`, however the function has ended. */
  takeBack(slots: readonly Slot[]): void {
    for (const slot of slots) if (!isSameJson(slot.lent, slot.known.message)) slot.lent = undefined
  }

  /** The slots of a function's output, once its input is taken back. Where nothing changed, that is `input` itself. */
  slotsOf(output: readonly unknown[], input: readonly Slot[]): readonly Slot[] {
    const isInPlace = (message: unknown, slot: Slot | undefined): slot is Slot =>
      slot !== undefined &&
      ((message !== undefined && message === slot.lent) || isSameJson(message, slot.known.message))
    if (output.length === input.length && input.every((slot, index) => isInPlace(output[index], slot))) return input
    return Array.from(output, (message, index) => {
      const slot = input[index]
      return isInPlace(message, slot) ? slot : this.slotOf(message)
    })
  }
}

/** Unlike `structuredClone`, it shares the strings, which then compare at once. */
function copyOf<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map(copyOf) as T
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, copyOf(field)])) as T
}

/** `isDeepStrictEqual` for JSON values, at a tenth of its cost. */
function isSameJson(value: unknown, json: unknown): boolean {
  if (value === json) return true
  if (Array.isArray(json)) {
    if (!Array.isArray(value) || value.length !== json.length) return false
    for (let index = 0; index < json.length; index++) if (!isSameJson(value[index], json[index])) return false
    return true
  }
  if (!isFields(json) || !isFields(value)) return false
  let unmatched = 0
  for (const key in json) {
    if (value[key] !== json[key] && !isSameJson(value[key], json[key])) return false
    unmatched--
  }
  for (const _ in value) unmatched++
  return unmatched === 0
}
