import { sum } from '../../support/collections.js'
import { defineStrategy } from '../define-strategy.js'
import { fitToBudget } from '../fit-to-budget.js'
import { RECALL_DEFAULTS } from '../recall/parameters.js'
import { Recall } from '../recall/recall.js'
import { ROLLING_DEFAULTS, RollingSummary } from './rolling-summary.js'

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
  { description: 'The recent turns, then what best serves the query. Calls no model.' },
)

const RECALL_HEADING = '[Recalled from the earlier conversation]\n'

/** The first part only grows between summaries, so a prompt cache can hold it. */
export const hybrid = defineStrategy(
  'hybrid',
  {
    /** The share of the capacity for the summary and the turns since. */
    stableShare: 0.4,
    ...ROLLING_DEFAULTS,
    ...RECALL_DEFAULTS,
  },
  (setting, parameters) => {
    const { countTokens, capacity } = setting
    const rolling = new RollingSummary(setting, parameters, capacity * parameters.stableShare)
    const index = new Recall(countTokens, parameters)
    return {
      observe(turn) {
        index.add(turn)
        return rolling.observe(turn)
      },
      hasNoEffects: true,
      assemble(query, budget) {
        const { uncovered, summary } = rolling
        const { blocks, refused, shed } = fitToBudget(uncovered, budget, countTokens, summary?.block)
        const room = budget - sum([...blocks, RECALL_HEADING].map((block) => countTokens(block)))
        const beforePosition = uncovered[0]?.items[0]?.position ?? Infinity
        const recall = summary && room > 0 ? index.recall(query, room, { beforePosition }) : undefined
        return {
          blocks: recall?.blocks.length ? [...blocks, RECALL_HEADING, ...recall.blocks] : blocks,
          refused,
          summary,
          omissions: () => [shed(), ...rolling.omissions(), ...(recall?.omissions() ?? [])],
        }
      },
    }
  },
  { description: 'A rolling summary and the turns since, then what ranked recalls of the older turns.' },
)
