import { isToolCall, itemsOf, renderResult, type Turn } from '../../turns/turn.js'
import { defineStrategy } from '../define-strategy.js'
import { type DatedText, layOut } from '../fit-to-budget.js'
import type { Moment, Omission } from '../strategy.js'
import type { Exchange } from './exchange.js'
import { wholeItems } from './exchange.js'
import { Planner, STEADY_DEFAULTS } from './planner.js'

/** A replay sends the request as part of every query, so a long one is not kept a second time. */
const LONGEST_REQUEST_SHARE = 0.1

const description = 'A rarely rewritten digest, the turns since and a little recall. No model; suits a prompt cache.'

export const steady = defineStrategy(
  'steady',
  STEADY_DEFAULTS,
  ({ capacity, countTokens }, parameters) => {
    const planner = new Planner({ capacity, countTokens, parameters, longestAnchor: capacity * LONGEST_REQUEST_SHARE })
    const history: Turn[] = []
    return {
      observe(turn) {
        history.push(turn)
        planner.observe(turn)
      },
      assemble(query, budget, moment) {
        const { digest, kept, recalled } = planner.plan({
          query,
          budget,
          isStep: moment !== undefined && isStep(moment),
        })
        return {
          blocks: [...digest.blocks, ...layOut(kept.flatMap(piecesOf)), ...recalled.blocks],
          omissions: () => omissionsOf(history, kept),
        }
      },
    }
  },
  { description },
)

function isStep({ question, pending = [] }: Moment): boolean {
  return question === undefined && !pending.some((item) => !isToolCall(item) && item.role === 'user')
}

function piecesOf({ message, calls }: Exchange): DatedText[] {
  return [
    message,
    ...calls.map(({ call, shortened }) =>
      shortened === undefined ? call : { text: call.callText + renderResult(shortened), dateLine: call.dateLine },
    ),
  ]
}

function omissionsOf(history: readonly Turn[], kept: readonly Exchange[]): Omission[] {
  const whole = wholeItems(kept)
  const calls = new Set<unknown>(kept.flatMap((one) => one.calls.map(({ call }) => call)))
  return [
    {
      items: itemsOf(history, (item) => !whole.has(item) && calls.has(item)),
      cause: 'shed',
      detail: 'Its result was shortened, and the query did not recall this part.',
    },
    {
      items: itemsOf(history, (item) => !whole.has(item) && !calls.has(item)),
      cause: 'not-selected',
      detail: 'The digest has at most a part of it, and the query did not recall the rest.',
    },
  ]
}
