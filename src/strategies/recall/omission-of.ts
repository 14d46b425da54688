import type { Omission } from '../strategy.js'
import type { Entry } from './catalogue.js'

/** Why an item is not there whole, given its passages that were left out and the lowest score that got in. */
export function omissionOf(entry: Entry, missing: readonly number[], scores: Float64Array, bar: number): Omission {
  const items = [entry.item]
  const passages = entry.end - entry.start
  if (missing.length === 0) return { items, cause: 'shed', detail: 'It fitted the budget only in passages.' }
  const score = missing.reduce((best, index) => Math.max(best, scores[index] ?? 0), 0)
  const kept = passages - missing.length
  const subject = kept > 0 ? `With ${kept} of its ${passages} passages kept, the best of the rest` : 'It'
  if (score >= bar) return { items, cause: 'shed', detail: `${subject} did not fit the budget.` }
  return { items, cause: 'not-selected', detail: `${subject} scored under the bar.`, score, bar }
}
