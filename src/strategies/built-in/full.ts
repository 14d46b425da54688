import { layOut } from '../fitting/lay-out.js'
import type { Strategy } from '../strategy.js'

export const full: Strategy = {
  name: 'full',
  description: 'The whole history, whatever the window. A reference to measure against, and no rival.',
  ignoresWindow: true,
  start() {
    const blocks: string[] = []
    let shownDate: string | undefined
    return {
      observe({ items }) {
        blocks.push(...layOut(items, shownDate))
        shownDate = items.findLast(({ dateLine }) => dateLine)?.dateLine ?? shownDate
      },
      ignoresQuery: true,
      assemble: () => ({ blocks: blocks.slice() }),
    }
  },
}
