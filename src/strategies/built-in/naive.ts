import { selectNaiveTurns } from '../../core/index.js'
import type { Turn } from '../../turns/turn.js'
import { defineStrategy } from '../define-strategy.js'
import { fitToBudget } from '../fitting/fit-to-budget.js'
import { tooOld } from '../fitting/newest-that-fit.js'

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
