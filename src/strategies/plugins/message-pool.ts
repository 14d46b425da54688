import type { MessageFormat, ProviderMessage } from '../../messages/message-format.js'
import { type Checked, checkMessage } from '../../messages/why-rejected.js'
import { memoize } from '../../support/collections.js'
import { isFields } from '../../support/fields.js'
import { copyOf, isSameJson } from '../../support/json.js'
import { joinParts, renderMessages, renderRead } from '../../turns/read-messages.js'
import type { Written } from '../../turns/write-messages.js'

/** A message as the provider would get it. The function never sees this copy, so it cannot change. */
interface FixedMessage extends Checked {
  message: ProviderMessage
}

/** A place in an array, with the copy of its message that the function is given. */
export interface Slot {
  fixed: FixedMessage
  lent?: ProviderMessage
}

/**
 * The messages of one replay. A function may change what it is given, but copying a long history for every call would
 * take longer than all else. So it gets the same copies again, and one that it has changed is replaced.
 */
export class MessagePool {
  private readonly fixedOf: (json: string) => FixedMessage
  private readonly lenders = new WeakMap<object, Slot>()

  constructor(format: MessageFormat) {
    this.fixedOf = memoize((json: string) => {
      const message = JSON.parse(json)
      return { message, ...checkMessage(format, message) }
    })
  }

  slotOf(message: unknown): Slot {
    const lender = isFields(message) ? this.lenders.get(message) : undefined
    if (lender && isSameJson(message, lender.fixed.message)) return lender
    return { fixed: this.fixedOf(JSON.stringify(message) ?? 'null') }
  }

  lend(slots: readonly Slot[]): ProviderMessage[] {
    return slots.map((slot) => {
      if (!slot.lent) {
        slot.lent = copyOf(slot.fixed.message)
        this.lenders.set(slot.lent, slot)
      }
      return slot.lent
    })
  }

  /** Call after each `lend`, however the function has ended. */
  takeBack(slots: readonly Slot[]): void {
    for (const slot of slots) if (!isSameJson(slot.lent, slot.fixed.message)) slot.lent = undefined
  }

  /** The slots of a function's output, once its input is taken back. Where nothing changed, that is `input` itself. */
  slotsOf(output: readonly unknown[], input: readonly Slot[]): readonly Slot[] {
    const isInPlace = (message: unknown, slot: Slot | undefined): slot is Slot =>
      slot !== undefined &&
      ((message !== undefined && message === slot.lent) || isSameJson(message, slot.fixed.message))
    if (output.length === input.length && input.every((slot, index) => isInPlace(output[index], slot))) return input
    return Array.from(output, (message, index) => {
      const slot = input[index]
      return isInPlace(message, slot) ? slot : this.slotOf(message)
    })
  }
}

/**
 * The text of arrays. What a function has left unchanged gets the very blocks that it has in every other strategy's
 * context, though the array had to spell a date, a speaker or a missing result in its own way.
 */
export class ArrayText {
  private readonly originals = new Map<string, readonly string[]>()
  /** For each message, its blocks when it was last followed by these results. */
  private readonly rendered = new Map<FixedMessage, { results: FixedMessage[]; blocks: readonly string[] }>()

  /** Takes note of messages of the session, and gives their blocks. */
  note({ message, calls, dateLine, messages }: Written): string[] {
    const own = [dateLine ? [dateLine, message.text] : [message.text], ...calls.map(({ text }) => [text])]
    const blocks = renderMessages(messages)
    // The writer adds a message of its own in two places: before a reply that opens a session, or to hold a user's calls.
    const added = blocks.length - own.length
    if (added > 0) blocks.splice(message.role === 'assistant' ? 0 : 1, added)
    for (const [index, block] of blocks.entries()) this.originals.set(block, own[index] ?? [])
    return own.flat()
  }

  /** The message is there only to make a request valid, and is no part of any context. */
  ignore(message: ProviderMessage): void {
    for (const block of renderMessages([message])) this.originals.set(block, [])
  }

  blocksOf(slots: readonly Slot[]): string[] {
    const blocks: string[] = []
    for (let start = 0, end = 1; start < slots.length; start = end++) {
      while (slots[end]?.fixed.parts.results.length) end++
      const [first, ...results] = slots.slice(start, end).map(({ fixed }) => fixed)
      if (first) blocks.push(...this.render(first, results))
    }
    return blocks
  }

  private render(first: FixedMessage, results: FixedMessage[]): readonly string[] {
    const last = this.rendered.get(first)
    if (last?.results.length === results.length && results.every((one, index) => one === last.results[index]))
      return last.blocks
    const texts = joinParts([first, ...results].map(({ parts }) => parts)).flatMap(renderRead)
    const blocks = texts.flatMap((block) => this.originals.get(block) ?? block)
    this.rendered.set(first, { results, blocks })
    return blocks
  }
}
