import { type Item, itemsOf, type Turn } from '../../turns/turn.js'
import type { Omission } from '../strategy.js'

/** All that came before the first item kept. */
export function tooOld(history: readonly Turn[], firstKept: Pick<Item, 'position'> | undefined): Omission {
  const items = itemsOf(history, ({ position }) => position < (firstKept?.position ?? Infinity))
  return { items, cause: 'shed', detail: 'Newer history filled the budget.' }
}
