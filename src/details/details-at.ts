import { maskSecrets } from '../privacy/scan-text.js'
import type { Item, Turn } from '../turns/turn.js'
import type { Detail } from './detail.js'
import { DetailFinder } from './find-details.js'

/** For each position, in rising order, the best details that stood just before the item there. */
export function detailsAt(turns: readonly Turn[], positions: readonly number[], limit: number): Detail[][] {
  const finder = new DetailFinder(maskSecrets)
  return positions.map((position, index) => {
    for (const turn of piecesOf(turns, positions[index - 1] ?? 0, position)) finder.observe(turn)
    return finder.standing(limit)
  })
}

/** The turns between two positions. A compaction can fall inside a turn, whose rest the finder must not see yet. */
function piecesOf(turns: readonly Turn[], from: number, to: number): Turn[] {
  const isWithin = ({ position }: Item): boolean => from <= position && position < to
  return turns
    .filter((turn) => turn.items.some(isWithin))
    .map((turn) => ({
      ...turn,
      items: turn.items.filter(isWithin),
      messages: turn.messages.filter(isWithin),
      toolCalls: turn.toolCalls.filter(isWithin),
    }))
}

/** The details that stand at the end of these turns, best first. */
export function findDetails(turns: readonly Turn[], limit?: number): Detail[] {
  const finder = new DetailFinder(maskSecrets)
  for (const turn of turns) finder.observe(turn)
  return finder.standing(limit)
}
