import { wordsOfItem } from '../../turns/timeline.js'
import type { TurnMessage, TurnToolCall } from '../../turns/turn.js'

/** A shorter text could turn up by chance inside another. */
const DISTINCTIVE_LENGTH = 24

/** Whether the item is among the blocks word for word, however the strategy has labelled it. */
export function isKept(item: TurnMessage | TurnToolCall, blocks: readonly string[], joined: () => string): boolean {
  if (blocks.includes(item.text)) return true
  const parts = wordsOfItem(item)
  if (parts.length === 0) return joined().includes(item.text)
  if (parts.some(({ length }) => length >= DISTINCTIVE_LENGTH)) return parts.every((part) => joined().includes(part))
  const text = `\n${joined()}\n`
  return text.includes(item.text) || parts.every((part) => text.includes(`: ${part}\n`) || text.includes(`\n${part}\n`))
}
