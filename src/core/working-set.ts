import { DEFAULT_ENCODING, type EstimatorOptions } from './tokens.js'

/** Text, or an object that stands for text and may know its own weight. */
export type Content = string | { toString(): string; estimateTokens?(encoding: string, ctx?: unknown): number }

export interface WorkingMessage {
  id: string
  content?: Content
  createdAt: { toMillis(): number }
}

export interface WorkingThought extends WorkingMessage {
  content: Content
}

export interface WorkingMemory {
  content: Content
  importance?: number
}

export interface WorkingRetrievable {
  content: Content
  score?: number
  estimateTokens?(encoding: string): unknown
}

export interface WorkingTool {
  name: string
  description?: string
}

export interface WorkingToolRegistry {
  all(): readonly WorkingTool[]
  /** Replaces the whole hidden set. */
  setHidden(...names: string[]): void
}

export interface WorkingToolCall {
  ref: unknown
  tokenCost: number
  createdAtMs: number
  thisTurn?: boolean
}

export interface WorkingImage {
  label: string
  tokenCost: number
  /** Set by `subtractToFit`. */
  kept?: boolean
}

/** All that would go into one request. `subtractToFit` changes it in place. */
export interface WorkingSet {
  systemPrompt: Content
  standingInstructions?: Content[]
  messages: WorkingMessage[]
  thoughts: WorkingThought[]
  memories: WorkingMemory[]
  retrievables: WorkingRetrievable[]
  tools: WorkingToolRegistry
  toolCalls?: WorkingToolCall[]
  image?: WorkingImage
}

export function weighContent(
  content: Content | undefined,
  options: EstimatorOptions & { renderCtx?: unknown },
): number {
  const { estimateTokens, encoding = DEFAULT_ENCODING, renderCtx } = options
  if (typeof content === 'object' && typeof content?.estimateTokens === 'function') {
    return content.estimateTokens(encoding, renderCtx)
  }
  return estimateTokens(String(content ?? ''), encoding)
}

/** Drops the reasoning of earlier turns, and returns the count and weight removed. */
export function stripPriorTurnThoughts(
  workingSet: Pick<WorkingSet, 'thoughts'>,
  options: EstimatorOptions,
  keepIds?: ReadonlySet<string>,
): { dropped: number; tokens: number } {
  const dropped = workingSet.thoughts.filter(({ id }) => !keepIds?.has(id))
  workingSet.thoughts = workingSet.thoughts.filter(({ id }) => keepIds?.has(id))
  return {
    dropped: dropped.length,
    tokens: dropped.reduce((tokens, { content }) => tokens + weighContent(content, options), 0),
  }
}
