import type { Item, Turn } from '../turns/turn.js'
import type { Omission } from './strategy.js'

/** All that came before the first item kept. */
export function tooOld(history: readonly Turn[], firstKept: Pick<Item, 'position'> | undefined): Omission {
  const items: Item[] = []
  for (const turn of history) {
    for (const item of turn.items) if (item.position < (firstKept?.position ?? Infinity)) items.push(item)
  }
  return { items, cause: 'shed', detail: 'Newer history filled the budget.' }
}
