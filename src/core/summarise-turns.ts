import { COMPACTION_SYSTEM_PROMPT } from './compaction-prompt.js'
import { requireResolvers } from './resolver-missing.js'
import { DEFAULT_ENCODING, type EstimatorOptions } from './tokens.js'

export type SummarizeFn = (request: { system: string; text: string }) => Promise<string>

/** A `SummarizeFn` that may also be told of an allowance below the usual one. */
export type Summarize = (request: { system: string; text: string; maxTokens?: number }) => Promise<string>

/** The most tokens that a summary may take, as in the original's recipe. */
export const SUMMARY_TOKENS = 1200

export interface CompactionCostEvent {
  calls: number
  inTok: number
  outTok: number
}

export type OnCostFn = (event: CompactionCostEvent) => void

export interface SummariseTurnsOptions extends EstimatorOptions {
  summarize: SummarizeFn
  systemPrompt?: string
  onCost?: OnCostFn
}

export const REQUEST_CHARACTER_LIMIT = 12_000
export const PRIOR_HEADING = 'PREVIOUS SUMMARY (extend/merge, do not lose facts):\n'
export const PRIOR_END = '\n\n---\n\n'
export const HISTORY_HEADING = 'CONVERSATION TO SUMMARISE:\n'

/** The request before the cut. */
export function summaryRequest(historyText: string, priorSummary: string | null | undefined): string {
  return `${priorSummary ? PRIOR_HEADING + priorSummary + PRIOR_END : ''}${HISTORY_HEADING}${historyText}`
}

/** One summarizer call. As published, the request is cut to its first 12,000 characters. */
export async function summariseTurns(
  historyText: string,
  priorSummary: string | null | undefined,
  options: SummariseTurnsOptions,
): Promise<string> {
  requireResolvers('summariseTurns', options, 'summarize', 'estimateTokens')
  const { summarize, estimateTokens, onCost } = options
  const { encoding = DEFAULT_ENCODING, systemPrompt: system = COMPACTION_SYSTEM_PROMPT } = options

  const shown = historyText.slice(0, REQUEST_CHARACTER_LIMIT)
  const text = summaryRequest(shown, priorSummary).slice(0, REQUEST_CHARACTER_LIMIT)
  const summary = (await summarize({ system, text })).trim()
  onCost?.({
    calls: 1,
    inTok: estimateTokens(`${system}\n\n${text}`, encoding),
    outTok: estimateTokens(summary, encoding),
  })
  return summary || (priorSummary ?? '')
}
