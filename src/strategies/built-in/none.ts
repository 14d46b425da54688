import type { Item } from '../../turns/turn.js'
import type { Strategy } from '../strategy.js'

export const none: Strategy = {
  name: 'none',
  description: 'No history: the floor. What a reader gets right with it was guessable.',
  start() {
    const items: Item[] = []
    return {
      observe: (turn) => void items.push(...turn.items),
      ignoresQuery: true,
      assemble: () => ({ blocks: [], omissions: () => [{ items, cause: 'shed', detail: 'No history is kept.' }] }),
    }
  },
}
