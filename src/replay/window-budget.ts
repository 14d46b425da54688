import { memoize } from '../support/collections.js'
import type { CountTokens } from '../text/tokenizer.js'
import { cutToTokens } from '../text/tokenizer.js'
import type { Asked } from './replay.js'

export interface WindowBudget {
  /** The window less the output reserve and the system prompt. Not positive where they leave no room. */
  capacity: number
  ask(query: string): Asked
}

export function windowBudget(window: number, reserved: number, countTokens: CountTokens): WindowBudget {
  const capacity = window - reserved
  const ask = memoize((whole: string): Asked => {
    const query = cutToTokens(whole, Math.floor(window / 4), countTokens)
    return { query, budget: Math.max(0, capacity - countTokens(query)) }
  })
  return { capacity, ask }
}
