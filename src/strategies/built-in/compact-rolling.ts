import { defineStrategy } from '../define-strategy.js'
import { fitToBudget } from '../fitting/fit-to-budget.js'
import { ROLLING_DEFAULTS, RollingSummary } from './rolling-summary.js'

const description = 'Compact as real agents do it: it summarizes whole turns, when the budget needs it.'

export const compactRolling = defineStrategy(
  'compact-rolling',
  ROLLING_DEFAULTS,
  (setting, parameters) => {
    const rolling = new RollingSummary(setting, parameters, setting.capacity)
    return {
      observe: (turn) => rolling.observe(turn),
      ignoresQuery: true,
      hasNoEffects: true,
      assemble(_query, budget) {
        const { uncovered, summary } = rolling
        // Only a long query makes this shed anything.
        const { blocks, refused, shed } = fitToBudget(uncovered, budget, setting.countTokens, summary?.block)
        return { blocks, refused, summary, omissions: () => [shed(), ...rolling.omissions()] }
      },
    }
  },
  { description },
)
