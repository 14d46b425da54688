import {
  RELEVANCE_FLOOR_CURVE,
  RELEVANCE_FLOOR_MAX,
  RELEVANCE_FLOOR_MIN,
  type SelectRelevantTurnsOptions,
  selectRelevantTurns,
} from '../../core/index.js'
import { relevanceBar, turnRelevances } from '../../core/select-turns.js'
import type { Turn } from '../../turns/turn.js'
import { defineStrategy } from '../define-strategy.js'
import { fitToBudget } from '../fit-to-budget.js'
import type { Omission } from '../strategy.js'

const description = 'Token Thrift as published: the newest turns, and older ones that share words with the query.'

export const thrift = defineStrategy(
  'thrift',
  { keepRecent: 2, floorMin: RELEVANCE_FLOOR_MIN, floorMax: RELEVANCE_FLOOR_MAX, floorCurve: RELEVANCE_FLOOR_CURVE },
  ({ countTokens }, parameters) => {
    const history: Turn[] = []
    return {
      observe: (turn) => void history.push(turn),
      assemble(query, budget) {
        const options = { estimateTokens: countTokens, historyBudget: budget, ...parameters }
        const { blocks, refused, shed } = fitToBudget(selectRelevantTurns(history, query, options), budget, countTokens)
        return { blocks, refused, omissions: () => [shed(), ...underTheFloor(history, query, options)] }
      },
    }
  },
  { description },
)

function underTheFloor(history: readonly Turn[], query: string, options: SelectRelevantTurnsOptions): Omission[] {
  const { older, floor: bar } = relevanceBar(history, options)
  const relevances = turnRelevances(history, query)
  const detail = "Its turn has too few of the query's words, tool results aside."
  return history
    .slice(0, older)
    .map((turn, at) => ({
      items: turn.items,
      cause: 'not-selected' as const,
      detail,
      score: relevances[at] ?? 0,
      bar,
    }))
    .filter(({ score }) => score < bar)
}
