import type { MessageFormat, ProviderMessage } from '../../messages/message-format.js'
import { joinParts, renderMessages, renderRead } from '../../turns/read-messages.js'
import type { Written } from '../../turns/write-messages.js'
import type { Known, Slot } from './message-pool.js'

/**
 * The text of arrays. What a function has left unchanged gets the very blocks that it has in every other strategy's
 * context, though the array had to spell a date, a speaker or a missing result in its own way.
 */
export class ArrayText {
  private readonly originals = new Map<string, readonly string[]>()
  /** For each message, its blocks when it was last followed by these results. */
  private readonly rendered = new Map<Known, { results: Known[]; blocks: readonly string[] }>()

  constructor(private readonly format: MessageFormat) {}

  /** Takes note of messages of the session, and gives their blocks. */
  note({ message, calls, dateLine, messages }: Written): string[] {
    const own = [dateLine ? [dateLine, message.text] : [message.text], ...calls.map(({ text }) => [text])]
    const blocks = renderMessages(this.format, messages)
    // The writer adds a message of its own in two places: before a reply that opens a session, or to hold a user's calls.
    const added = blocks.length - own.length
    if (added > 0) blocks.splice(message.role === 'assistant' ? 0 : 1, added)
    for (const [index, block] of blocks.entries()) this.originals.set(block, own[index] ?? [])
    return own.flat()
  }

  /** The message is there only to make a request valid, and is no part of any context. */
  ignore(message: ProviderMessage): void {
    for (const block of renderMessages(this.format, [message])) this.originals.set(block, [])
  }

  blocksOf(slots: readonly Slot[]): string[] {
    const blocks: string[] = []
    for (let start = 0, end = 1; start < slots.length; start = end++) {
      while (slots[end]?.known.parts.results.length) end++
      const [first, ...results] = slots.slice(start, end).map(({ known }) => known)
      if (first) blocks.push(...this.render(first, results))
    }
    return blocks
  }

  private render(first: Known, results: Known[]): readonly string[] {
    const last = this.rendered.get(first)
    if (last?.results.length === results.length && results.every((one, index) => one === last.results[index]))
      return last.blocks
    const texts = joinParts([first, ...results].map(({ parts }) => parts)).flatMap(renderRead)
    const blocks = texts.flatMap((block) => this.originals.get(block) ?? block)
    this.rendered.set(first, { results, blocks })
    return blocks
  }
}
