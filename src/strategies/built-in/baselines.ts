import { selectNaiveTurns } from '../../core/index.js'
import type { Item, Turn } from '../../turns/turn.js'
import { defineStrategy } from '../define-strategy.js'
import { fitToBudget, layOut, tooOld } from '../fit-to-budget.js'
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
        for (const block of layOut(items, shownDate)) blocks.push(block)
        shownDate = items.findLast(({ dateLine }) => dateLine)?.dateLine ?? shownDate
      },
      ignoresQuery: true,
      assemble: () => ({ blocks: blocks.slice() }),
    }
  },
}

export const none: Strategy = {
  name: 'none',
  description: 'No history: the floor. What a reader gets right with it was guessable.',
  start() {
    const items: Item[] = []
    return {
      observe(turn) {
        for (const item of turn.items) items.push(item)
      },
      ignoresQuery: true,
      assemble: () => ({ blocks: [], omissions: () => [{ items, cause: 'shed', detail: 'No history is kept.' }] }),
    }
  },
}

const description = 'The newest turns that fit: the published baseline.'

export const naive = defineStrategy(
  'naive',
  {},
  ({ countTokens }) => {
    const history: Turn[] = []
    return {
      observe: (turn) => void history.push(turn),
      ignoresQuery: true,
      assemble(_query, budget) {
        const kept = selectNaiveTurns(history, budget, { estimateTokens: countTokens })
        const { blocks, refused, shed } = fitToBudget(kept, budget, countTokens)
        return { blocks, refused, omissions: () => [shed(), tooOld(history, kept[0]?.items[0])] }
      },
    }
  },
  { description },
)
