export type { SummaryMessage } from './assemble-compacted-turns.js'
export {
  type AssembleCompactedTurnsOptions,
  type AssembleCompactedTurnsResult,
  assembleCompactedTurns,
  type CompactionState,
  DEFAULT_KEEP_VERBATIM,
  DEFAULT_SUMMARISE_AT_TOKENS,
  DEFAULT_SUMMARY_MESSAGE_ID,
} from './assemble-compacted-turns.js'
export { COMPACTION_SYSTEM_PROMPT } from './compaction-prompt.js'
export {
  argText,
  groupHistoryIntoTurns,
  type HistoryTurn,
  type RelevanceMessage,
  type RelevanceToolCall,
} from './history-turns.js'
export type { BucketTrace } from './ledger.js'
export {
  contentTokens,
  RELEVANCE_FLOOR_CURVE,
  RELEVANCE_FLOOR_MAX,
  RELEVANCE_FLOOR_MIN,
  relevanceToQuery,
  scaledRelevanceFloor,
} from './relevance.js'
export { DEFAULT_RESERVE_FRACTION, resolveBudget } from './resolve-budget.js'
export { E_CONTEXT_RESOLVER_MISSING } from './resolver-missing.js'
export { type SelectRelevantTurnsOptions, selectNaiveTurns, selectRelevantTurns } from './select-turns.js'
export {
  DEFAULT_THIS_TURN_RESULT_KEEP,
  type SubtractToFitOptions,
  subtractToFit,
  type ThriftTrace,
} from './subtract-to-fit.js'
export {
  type CompactionCostEvent,
  type OnCostFn,
  type SummariseTurnsOptions,
  type SummarizeFn,
  summariseTurns,
} from './summarise-turns.js'
export type { EstimatorOptions } from './tokens.js'
export { DEFAULT_ENCODING, type EstimateTokensFn } from './tokens.js'
export type { ToolOptions } from './visible-tools.js'
export type { Content } from './working-set.js'
export {
  stripPriorTurnThoughts,
  type WorkingImage,
  type WorkingMemory,
  type WorkingMessage,
  type WorkingRetrievable,
  type WorkingSet,
  type WorkingThought,
  type WorkingTool,
  type WorkingToolCall,
  type WorkingToolRegistry,
} from './working-set.js'
