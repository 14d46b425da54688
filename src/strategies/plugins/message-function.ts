import type { FormatName } from '../../messages/message-format.js'
import type { ModelAddress } from '../../models/endpoint/loopback-endpoint.js'
import type { StrategyParameters } from '../../settings/strategy-settings.js'

/** What a message function is told beside the messages. */
export interface FunctionContext<P extends StrategyParameters = StrategyParameters> {
  /** The tokens that the whole array may take. */
  budget: number
  /** Counts a text, a message or an array as the harness will. */
  countTokens(what: string | object): number
  /** The compaction prompt under test. */
  prompt: string
  /** The run's summarizer, for any OpenAI or Anthropic client. */
  model: ModelAddress
  /** The same summarizer with no client. The messages are in the function's own format. */
  summarize(messages: readonly object[], options?: { maxTokens?: number }): Promise<string>
  /** The call is for a side question, and what it returns is not carried on. */
  probe: boolean
  /** Tells the calls of one replay from those of others, for a function that keeps state. */
  replay: string
  parameters: Readonly<P>
}

/** What messages have in common. A function may declare its own SDK's type instead. */
export interface AnyMessage {
  role: string
  content?: unknown
}

/** Takes an agent's messages, and gives those that it would send to its model. */
export type MessageFunction<M = AnyMessage, P extends StrategyParameters = StrategyParameters> = {
  // Only a method may take a narrower type of message than the one named here.
  run(messages: M[], context: FunctionContext<P>): readonly unknown[] | Promise<readonly unknown[]>
}['run']

export const HISTORIES = ['carried', 'full'] as const

/** What a function's file may export beside it. */
export interface FunctionOptions<P extends StrategyParameters = StrategyParameters> {
  name?: string
  /** What it keeps, in one line for the report. */
  description?: string
  /** By default `openai`. */
  format?: FormatName
  /** `carried`, the default, gives it its last result and what is new. `full` gives it the whole history each time. */
  history?: (typeof HISTORIES)[number]
  /** Their names and defaults, which a config can change. */
  parameters?: P
  /** What it keeps does not depend on the pending message. That spares a call at each probe, for `unprompted`. */
  ignoresQuery?: boolean
  /** Releases what the function holds, at the end of a run. */
  close?(): void | Promise<void>
}
