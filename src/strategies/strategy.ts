import type { Summarize } from '../core/summarise-turns.js'
import type { StrategyParameters } from '../settings/strategy-settings.js'
import type { CountTokens } from '../tokens/tokenizer.js'
import type { Item, Turn } from '../turns/turn.js'

export interface Strategy {
  readonly name: string
  /** Begins one replay of one session. */
  start(setting: Setting): Memory
  /** Its contexts may pass the budget. */
  readonly ignoresWindow?: boolean
  /** Its settings, as a run records them. */
  readonly parameters?: Readonly<StrategyParameters>
  /** The same strategy with some settings changed. */
  with?(parameters: Partial<StrategyParameters>): Strategy
}

export interface Setting {
  /** The budget before any query is taken from it. */
  capacity: number
  countTokens: CountTokens
  summarize: Summarize
  /** The compaction prompt under test; by default `COMPACTION_SYSTEM_PROMPT`. */
  prompt?: string
}

export interface Memory {
  /** Called once for each finished turn, in order. The only place where state changes. */
  observe(turn: Turn): void | Promise<void>
  /** What the model is sent for this query, and why the rest was left out. */
  assemble(query: string, budget: number): Context | Promise<Context>
  /** It never reads the query, so a probe's `unprompted` is its `retained`, and needs no context of its own. */
  readonly ignoresQuery?: boolean
}

export interface Context {
  /** The text in pieces, which are joined with nothing between them. An item's `text` makes a good one. */
  blocks: readonly string[]
  /** The strategy could not fit the budget. */
  refused?: boolean
  /** The block that is a summary, and how many turns from the start it stands for. */
  summary?: { block: string; coveredTurns: number }
  /** Why each item that is not there in full was left out. Called only to explain a miss, before the next turn. */
  omissions?(): Iterable<Omission>
}

export interface Omission {
  items: readonly Item[]
  cause: 'never-summarized' | 'dropped-by-summarizer' | 'not-selected' | 'shed'
  detail: string
  /** For `not-selected`: what the items scored, and what they needed. */
  score?: number
  bar?: number
  /**
   * The summarizer calls, counted from 1, that were sent some of these items. Where one of them was sent the lost
   * detail, the cause is `dropped-by-summarizer` instead.
   */
  shownIn?: readonly number[]
}
