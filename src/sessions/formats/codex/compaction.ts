import { groupBy } from '../../../support/collections.js'
import { blocksOf, textOf } from '../parts/content.js'
import type { Beside } from '../parts/conversation.js'
import { type Fields, listOf } from '../parts/fields.js'
import { callOfItem, resultOfItem } from '../parts/response-items.js'
import { IMAGE_WRAPPER } from './text.js'

/** Codex keeps 20,000 tokens of the person's messages, and takes a token to be four bytes. */
const KEPT_PROMPT_BYTES = 80_000

/**
 * `replacement_history` is the context afterwards. Each of its items is an earlier one again, or else was put back: new
 * instructions, or a long message that was cut short.
 */
export function besideSummary(compacted: Fields, earlier: readonly Fields[], system: string): Beside {
  const summary = textOf(compacted.message).trim()
  const candidates = groupBy(earlier, keyOf)
  const keptSources = new Set<Fields>()
  const putBack: string[] = []
  for (const item of listOf(compacted.replacement_history)) {
    const text = textOf(item.content) || (resultOfItem(item)?.text ?? '')
    if (text !== '' && [summary, system.trim()].includes(text.trim())) continue
    // Of several with the same words, it is the newest that are kept.
    const original = candidates.get(keyOf(item))?.pop()
    if (original) keptSources.add(original)
    // The summary can stand behind a preamble.
    else putBack.push(summary ? text.replace(summary, '') : text)
  }
  return { keptSources, putBack }
}

/** Older versions did not write down what they kept, but kept it by this rule. */
export function newestPrompts(prompts: readonly Fields[]): Beside {
  const keptSources = new Set<Fields>()
  let room = KEPT_PROMPT_BYTES
  for (const prompt of prompts.toReversed()) {
    room -= Buffer.byteLength(textOf(prompt.content))
    if (room < 0) break
    keptSources.add(prompt)
  }
  return { keptSources }
}

/** A kept message has lost its images, and its texts are joined. */
function keyOf(item: Fields): string {
  const tool = callOfItem(item) ?? resultOfItem(item)
  if (tool) return `${item.type} ${tool.id}`
  const texts = blocksOf(item.content).flatMap(({ text }) => (typeof text === 'string' ? text.trim() : []))
  return `${item.role} ${texts.filter((text) => !IMAGE_WRAPPER.test(text)).join('\n')}`
}
