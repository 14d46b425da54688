import { defineStrategy } from '../define-strategy.js'
import { RECALL_DEFAULTS } from '../recall/parameters.js'
import { Recall } from '../recall/recall.js'

const description = 'The recent turns, then what best serves the query. Calls no model.'

export const ranked = defineStrategy(
  'ranked',
  {
    /** How many of the newest turns are served first. */
    recentTurns: 2,
    /** The most of the budget that they take without competing for it. */
    recentShare: 0.25,
    ...RECALL_DEFAULTS,
  },
  ({ countTokens }, { recentTurns, recentShare, ...parameters }) => {
    const index = new Recall(countTokens, parameters)
    const recentStarts: number[] = []
    return {
      observe(turn) {
        index.add(turn)
        recentStarts.push(turn.items[0]?.position ?? Infinity)
        if (recentStarts.length > recentTurns) recentStarts.shift()
      },
      assemble: (query, budget) =>
        index.recall(query, budget, { recent: { fromPosition: recentStarts[0] ?? Infinity, share: recentShare } }),
    }
  },
  { description },
)
