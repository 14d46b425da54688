import type { Item } from '../../turns/turn.js'

/** An item, or a shortened form of one. */
export type Piece = Pick<Item, 'text' | 'dateLine'>

/** The blocks for pieces that are in order, with a date line wherever the day changes. */
export function layOut(pieces: Iterable<Piece>, dateAbove?: string): string[] {
  const blocks: string[] = []
  let shownDate = dateAbove
  for (const { text, dateLine } of pieces) {
    if (dateLine && dateLine !== shownDate) {
      blocks.push(dateLine)
      shownDate = dateLine
    }
    blocks.push(text)
  }
  return blocks
}
