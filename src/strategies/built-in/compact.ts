import { SUMMARY_HEADING } from '../../core/assemble-compacted-turns.js'
import {
  assembleCompactedTurns,
  type CompactionState,
  DEFAULT_KEEP_VERBATIM,
  DEFAULT_SUMMARISE_AT_TOKENS,
} from '../../core/index.js'
import { REQUEST_CHARACTER_LIMIT, summaryRequest } from '../../core/summarise-turns.js'
import type { Turn } from '../../turns/turn.js'
import { defineStrategy } from '../define-strategy.js'
import { fitToBudget } from '../fit-to-budget.js'
import type { Omission } from '../strategy.js'

const description = 'Compact as published: a rolling summary and the newest turns.'

/** Its weak points are kept. */
export const compact = defineStrategy(
  'compact',
  { keepVerbatim: DEFAULT_KEEP_VERBATIM, summariseAtTokens: DEFAULT_SUMMARISE_AT_TOKENS },
  ({ countTokens, summarize, prompt }, parameters) => {
    const history: Turn[] = []
    const sightings = new Sightings()
    let state: CompactionState = { summary: null, coveredOlder: 0 }
    let recent: Turn[] = []
    let block: string | undefined

    // The older text only grows, so once it is past the threshold it need not be counted again.
    let olderTokens = 0
    const estimateTokens = (olderText: string): number => {
      if (olderTokens <= parameters.summariseAtTokens) olderTokens = countTokens(olderText)
      return olderTokens
    }

    return {
      async observe(turn) {
        history.push(turn)
        const options = { summarize, estimateTokens, systemPrompt: prompt, priorState: state, ...parameters }
        const { turns, ...next } = await assembleCompactedTurns(history, options)
        if (next.coveredOlder > state.coveredOlder) sightings.addCall(history, next.coveredOlder, state.summary)
        if (next.summary !== state.summary) block = `${SUMMARY_HEADING}${next.summary}\n`
        recent = history.slice(history.length - turns.length + (block ? 1 : 0))
        state = next
      },
      ignoresQuery: true,
      hasNoEffects: true,
      assemble(_query, budget) {
        const { blocks, refused, shed } = fitToBudget(recent, budget, countTokens, block)
        const older = (): Turn[] => history.slice(0, history.length - recent.length)
        return {
          blocks,
          refused,
          summary: block ? { block, coveredTurns: state.coveredOlder } : undefined,
          omissions: () => [shed(), ...sightings.omissions(older(), state.coveredOlder)],
        }
      },
    }
  },
  { description },
)

const GAP = 'The gap: it aged out after the last summary, with the history still under the threshold for another.'
const CUT = 'The cut: it lies past the first 12,000 characters of the request.'
const TOOL_RESULT = "A tool result: the summarizer sees only a call's name and the start of its arguments."

/** Works out which summarizer call saw most of each turn before the cut. */
class Sightings {
  private calls = 0
  private readonly best: { call: number; visible: number }[] = []

  addCall(history: readonly Turn[], covered: number, priorSummary: string | null): void {
    this.calls++
    let room = REQUEST_CHARACTER_LIMIT - summaryRequest('', priorSummary).length
    for (const [index, { qa }] of history.entries()) {
      if (index >= covered || room <= 0) break
      const visible = Math.min(room, qa.length)
      if (visible > (this.best[index]?.visible ?? -1)) this.best[index] = { call: this.calls, visible }
      room -= qa.length + '\n\n'.length
    }
  }

  omissions(older: readonly Turn[], covered: number): Omission[] {
    const omissions: Omission[] = []
    const cause = 'never-summarized'
    for (const [index, { messages, toolCalls }] of older.entries()) {
      const seen = this.best[index]
      const shownIn = seen && [seen.call]
      omissions.push({ items: messages, cause, detail: index < covered ? CUT : GAP, shownIn })
      if (toolCalls.length > 0) omissions.push({ items: toolCalls, cause, detail: TOOL_RESULT, shownIn })
    }
    return omissions
  }
}
