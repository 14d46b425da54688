import { maskSecrets } from '../privacy/scan-text.js'
import type { Item, Turn } from '../turns/turn.js'
import type { Detail } from './detail.js'
import { DetailFinder } from './find-details.js'

/** For each position, in rising order, the best details that stood just before the item there. */
export function detailsAt(turns: readonly Turn[], positions: readonly number[], limit: number): Detail[][] {
  const finder = new DetailFinder(maskSecrets)
  return positions.map((to, index) => {
    // A compaction can fall inside a turn, whose rest the finder must not see yet.
    const isNext = ({ position }: Item): boolean => (positions[index - 1] ?? 0) <= position && position < to
    for (const { items } of turns) if (items.some(isNext)) finder.observe({ items: items.filter(isNext) })
    return finder.standing(limit)
  })
}

/** The details that stand at the end of these turns, best first. */
export function findDetails(turns: readonly Turn[], limit = Infinity): Detail[] {
  return detailsAt(turns, [Infinity], limit).flat()
}
