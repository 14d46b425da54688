import type { HistoryTurn, RelevanceMessage, RelevanceToolCall } from './history-turns.js'
import { requireResolvers } from './resolver-missing.js'
import { REQUEST_CHARACTER_LIMIT, type SummariseTurnsOptions, summariseTurns } from './summarise-turns.js'
import { DEFAULT_ENCODING } from './tokens.js'

export const DEFAULT_KEEP_VERBATIM = 2
export const DEFAULT_SUMMARISE_AT_TOKENS = 2500
export const DEFAULT_SUMMARY_MESSAGE_ID = '__compact-summary'
export const SUMMARY_HEADING = '[Earlier conversation, compacted summary]\n'

export interface CompactionState {
  summary: string | null
  coveredOlder: number
}

export interface AssembleCompactedTurnsOptions extends SummariseTurnsOptions {
  keepVerbatim?: number
  summariseAtTokens?: number
  summaryMessageId?: string
  priorState?: CompactionState
}

export interface SummaryMessage extends RelevanceMessage {
  id: string
}

export interface AssembleCompactedTurnsResult<
  M extends RelevanceMessage = RelevanceMessage,
  TC extends RelevanceToolCall = RelevanceToolCall,
> extends CompactionState {
  turns: HistoryTurn<M | SummaryMessage, TC>[]
}

/** Replaces all but the newest turns with a rolling summary. Pass the result back as `priorState`. */
export async function assembleCompactedTurns<M extends RelevanceMessage, TC extends RelevanceToolCall>(
  turns: readonly HistoryTurn<M, TC>[],
  options: AssembleCompactedTurnsOptions,
): Promise<AssembleCompactedTurnsResult<M, TC>> {
  requireResolvers('assembleCompactedTurns', options, 'summarize', 'estimateTokens')
  const {
    estimateTokens,
    encoding = DEFAULT_ENCODING,
    keepVerbatim = DEFAULT_KEEP_VERBATIM,
    summariseAtTokens = DEFAULT_SUMMARISE_AT_TOKENS,
    summaryMessageId: id = DEFAULT_SUMMARY_MESSAGE_ID,
  } = options
  let summary = options.priorState?.summary ?? null
  let coveredOlder = options.priorState?.coveredOlder ?? 0

  const older = turns.slice(0, Math.max(0, turns.length - keepVerbatim))
  if (older.length === 0) return { turns: [...turns], summary, coveredOlder }

  const olderText = joinQa(older)
  if (older.length > coveredOlder && (summary === null || estimateTokens(olderText, encoding) > summariseAtTokens)) {
    summary = await summariseTurns(joinQa(older, REQUEST_CHARACTER_LIMIT), summary, options)
    coveredOlder = older.length
  }

  const qa = summary ?? olderText
  const createdAt = new Date(0).toISOString()
  const message = { id, role: 'user', content: SUMMARY_HEADING + qa, createdAt }
  const summaryTurn = { qa, createdAt, messages: [message], toolCalls: [] }
  return { turns: [summaryTurn, ...turns.slice(older.length)], summary, coveredOlder }
}

/** Stops once it has `enough` characters. Unlike `join`, adding strings copies nothing until the text is read. */
function joinQa(turns: readonly { qa: string }[], enough = Infinity): string {
  let text = turns[0]?.qa ?? ''
  for (let index = 1; index < turns.length && text.length < enough; index++) text += `\n\n${turns[index]?.qa}`
  return text
}
