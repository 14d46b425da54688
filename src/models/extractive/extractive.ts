import { SUMMARY_TOKENS, type Summarize } from '../../core/summarise-turns.js'
import { memoize } from '../../support/collections.js'
import type { CountTokens } from '../../tokens/tokenizer.js'
import { partsOf } from '../summary-text.js'
import { type Passage, passageSplitter } from './passages.js'

export const EXTRACTIVE = 'extractive'

/** What an earlier summary kept has already won once, and cannot be read again if it goes. */
const PRIOR_BONUS = 1.25

/**
 * A summarizer with no model: it keeps the lines and sentences that add most new information for their tokens.
 * It cannot read the prompt. It remembers its work on each line, so make one for each session.
 */
export function extractiveSummarizer(countTokens: CountTokens): Summarize {
  const split = passageSplitter(countTokens)
  const byAllowance = memoize((allowance: number) =>
    memoize((request: string) => {
      const { prior, history } = partsOf(request)
      const kept = split(prior, true)
      const chosen = choose([...kept, ...split(history, false)], new Set(kept), allowance)
      return chosen.map(({ line }) => line).join('') || '-'
    }),
  )
  return async ({ text, maxTokens = SUMMARY_TOKENS }) => byAllowance(maxTokens)(text).trim()
}

/** Greedy weighted coverage: a word counts for less the more passages have it, and for little once it is covered. */
function choose(all: readonly Passage[], prior: ReadonlySet<Passage>, allowance: number): Passage[] {
  const passages = [...new Set(all)]
  const worth = wordWorth(passages)
  const gainOf = (passage: Passage): number => {
    let gain = 0
    for (const { id, weight } of passage.words) gain += weight * (worth[id] ?? 0)
    // The constant keeps fragments from winning on brevity alone.
    return (gain * passage.salience * (prior.has(passage) ? PRIOR_BONUS : 1)) / (passage.tokens + 8)
  }

  const queue = passages.map((passage) => ({ passage, gain: gainOf(passage) })).sort((a, b) => a.gain - b.gain)
  const chosen = new Set<Passage>()
  let room = allowance
  for (let best = queue.pop(); best; best = queue.pop()) {
    if (best.passage.tokens > room) continue
    // Gains only fall, so a stale one is put right when it reaches the top.
    const gain = gainOf(best.passage)
    if (gain < 0.9 * (queue.at(-1)?.gain ?? 0)) {
      queue.splice(queue.findLastIndex((other) => other.gain <= gain) + 1, 0, { passage: best.passage, gain })
      continue
    }
    chosen.add(best.passage)
    room -= best.passage.tokens
    for (const { id } of best.passage.words) worth[id] = (worth[id] ?? 0) * 0.3
  }
  return passages.filter((passage) => chosen.has(passage))
}

function wordWorth(passages: readonly Passage[]): Float64Array {
  let size = 0
  for (const { words } of passages) for (const { id } of words) size = Math.max(size, id + 1)
  const counts = new Float64Array(size)
  for (const { words } of passages) for (const { id } of words) counts[id] = (counts[id] ?? 0) + 1
  return counts.map((count) => count && Math.log(1 + passages.length / count))
}
