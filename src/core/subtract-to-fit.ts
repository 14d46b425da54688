import { DEFAULT_SUMMARY_MESSAGE_ID } from './assemble-compacted-turns.js'
import { type BucketTrace, itemsOf, Ledger, type Weighed, weighEach, weightOf } from './ledger.js'
import { resolveBudget, resolveReserve } from './resolve-budget.js'
import { requireResolvers } from './resolver-missing.js'
import { DEFAULT_ENCODING, type EstimatorOptions } from './tokens.js'
import { type ToolOptions, VisibleTools } from './visible-tools.js'
import {
  type Content,
  type WorkingMessage,
  type WorkingRetrievable,
  type WorkingSet,
  type WorkingToolCall,
  weighContent,
} from './working-set.js'

export const DEFAULT_THIS_TURN_RESULT_KEEP = 3

export interface SubtractToFitOptions extends ToolOptions {
  outputReserve?: number
  reserveFraction?: number
  renderCtx?: unknown
  stripPriorTurnThoughts?: boolean
  keepThoughtIds?: ReadonlySet<string>
  protectThoughtIds?: ReadonlySet<string>
  thisTurnResultKeep?: number
  isEphemeralMessage?: (message: WorkingMessage) => boolean
  isSummaryMessage?: (message: WorkingMessage) => boolean
}

export interface ThriftTrace {
  contextWindow: number
  reserve: number
  budget: number
  totalBefore: number
  totalAfter: number
  fits: boolean
  refused: boolean
  buckets: BucketTrace[]
}

/** Sheds from the working set, in place and least valuable first, until it fits the window. */
export function subtractToFit(
  set: WorkingSet,
  contextWindow: number,
  relevantToolNames: readonly string[],
  options: SubtractToFitOptions,
): ThriftTrace {
  requireResolvers('subtractToFit', options, 'estimateTokens')
  const reserve = resolveReserve(contextWindow, options.outputReserve, options.reserveFraction)
  const budget = resolveBudget(contextWindow, options.outputReserve, options.reserveFraction)

  const byContent = ({ content }: { content?: Content }): number => weighContent(content, options)
  const fixed = weighEach([set.systemPrompt, ...(set.standingInstructions ?? [])], (content) => byContent({ content }))
  const allThoughts = weighEach(set.thoughts, byContent)
  const tools = new VisibleTools(set.tools, options)
  const image = weighEach(set.image ? [set.image] : [], ({ tokenCost }) => tokenCost)
  const calls = weighEach(set.toolCalls ?? [], ({ tokenCost }) => tokenCost)
  const retrievables = weighEach(set.retrievables, (item) => weighRetrievable(item, options))
  const memories = weighEach(set.memories, byContent)
  const messages = weighEach(set.messages, byContent)
  const totalBefore = [fixed, allThoughts, image, calls, retrievables, memories, messages].reduce(
    (total, entries) => total + weightOf(entries),
    tools.tokens,
  )
  const ledger = new Ledger(totalBefore, budget)

  const thoughts = allThoughts.filter(
    ({ item }) => options.stripPriorTurnThoughts === false || options.keepThoughtIds?.has(item.id),
  )
  ledger.total -= weightOf(allThoughts) - weightOf(thoughts)
  ledger.record('thoughts', allThoughts, thoughts)

  tools.keepShortlist(ledger, relevantToolNames)

  const imageKept = ledger.step('image', image, image).length > 0
  if (set.image) set.image.kept = imageKept

  if (calls.length > 0) set.toolCalls = shedToolCalls(ledger, calls, options)

  retrievables.sort((a, b) => (b.item.score ?? 0) - (a.item.score ?? 0))
  set.retrievables = ledger.step('retrievables', retrievables, retrievables.toReversed())

  memories.sort((a, b) => (b.item.importance ?? 0) - (a.item.importance ?? 0))
  set.memories = ledger.step('memories', memories, memories.toReversed())

  set.messages = shedMessages(ledger, messages.sort(oldestFirst), options)

  const unprotected = thoughts.sort(oldestFirst).filter(({ item }) => !options.protectThoughtIds?.has(item.id))
  set.thoughts = ledger.step('thoughts-shed', thoughts, unprotected.slice(0, -1))

  tools.shed(ledger, relevantToolNames)

  const { total: totalAfter, over: refused, buckets } = ledger
  return { contextWindow, reserve, budget, totalBefore, totalAfter, fits: !refused, refused, buckets }
}

function oldestFirst(a: Weighed<WorkingMessage>, b: Weighed<WorkingMessage>): number {
  return a.item.createdAt.toMillis() - b.item.createdAt.toMillis()
}

function weighRetrievable(item: WorkingRetrievable, options: EstimatorOptions): number {
  const { estimateTokens, encoding = DEFAULT_ENCODING } = options
  const own = item.estimateTokens?.(encoding)
  return typeof own === 'number' ? own : estimateTokens(String(item.content), encoding)
}

function shedToolCalls(
  ledger: Ledger,
  calls: Weighed<WorkingToolCall>[],
  { thisTurnResultKeep = DEFAULT_THIS_TURN_RESULT_KEEP }: SubtractToFitOptions,
): WorkingToolCall[] {
  calls.sort((a, b) => a.item.createdAtMs - b.item.createdAtMs)
  const earlier = calls.filter(({ item }) => !item.thisTurn)
  const current = calls.filter(({ item }) => item.thisTurn)
  const spare = current.slice(0, Math.max(0, current.length - thisTurnResultKeep))
  return ledger.step('toolCalls', [...earlier, ...current], [...earlier, ...spare])
}

function shedMessages(
  ledger: Ledger,
  messages: Weighed<WorkingMessage>[],
  {
    isEphemeralMessage = ({ id }) => id.startsWith('__eph-'),
    isSummaryMessage = ({ id }) => id === DEFAULT_SUMMARY_MESSAGE_ID,
  }: SubtractToFitOptions,
): WorkingMessage[] {
  const allButNewest = (among: Weighed<WorkingMessage>[], holds: (message: WorkingMessage) => boolean) =>
    ledger.over ? among.filter(({ item }) => holds(item)).slice(0, -1) : []
  const lasting = ledger.shed(messages, allButNewest(messages, isEphemeralMessage))
  const left = ledger.shed(
    lasting,
    allButNewest(lasting, (message) => !isSummaryMessage(message)),
  )
  ledger.record('messages', messages, left)
  return itemsOf(left)
}
