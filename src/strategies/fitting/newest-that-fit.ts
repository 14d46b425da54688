import type { CountTokens } from '../../tokens/tokenizer.js'
import { type Item, itemsOf, type Turn } from '../../turns/turn.js'
import type { Omission } from '../strategy.js'

/** The longest run from the end whose layout, date lines included, fits the budget. */
export function newestThatFit<T extends Pick<Item, 'tokens' | 'dateLine'>>(
  pieces: readonly T[],
  budget: number,
  countTokens: CountTokens,
): T[] {
  let used = 0
  let laterDate: string | undefined
  const firstLeftOut = pieces.findLastIndex(({ tokens, dateLine }) => {
    used += tokens
    if (dateLine && dateLine !== laterDate) {
      used += countTokens(dateLine)
      laterDate = dateLine
    }
    return used > budget
  })
  return pieces.slice(firstLeftOut + 1)
}

/** All that came before the first item kept. */
export function tooOld(history: readonly Turn[], firstKept: Pick<Item, 'position'> | undefined): Omission {
  const items = itemsOf(history, ({ position }) => position < (firstKept?.position ?? Infinity))
  return { items, cause: 'shed', detail: 'Newer history filled the budget.' }
}
