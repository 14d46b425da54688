import type { SummaryRequest } from '../models/summary-text.js'
import type { StrategyParameters } from '../settings/strategy-settings.js'
import type { CountTokens } from '../text/tokenizer.js'
import type { Item, Turn } from '../turns/turn.js'

export interface Strategy {
  readonly name: string
  /** What it keeps, in one line for the report. */
  readonly description?: string
  /** Begins one replay of one session. */
  start(setting: Setting): Memory
  /** Its contexts may pass the budget. */
  readonly ignoresWindow?: boolean
  /** A compaction prompt of its own, which takes the place of the built-in one. */
  readonly ownPrompt?: string
  /** Its settings, as a run records them. */
  readonly parameters?: Readonly<StrategyParameters>
  /** The same strategy with some settings changed. */
  with?(parameters: Partial<StrategyParameters>): Strategy
  /** Releases what its replays shared. Called at the end of a run, in each thread or process; a later run may start it again. */
  close?(): void | Promise<void>
  /** What it can add to the news that it did not answer, such as a program's standard error. */
  lastWords?(): string
}

export interface Setting {
  /** The budget before any query is taken from it. */
  capacity: number
  countTokens: CountTokens
  summarize(request: SummaryRequest): Promise<string>
  /** The summarizer's name. */
  summarizer?: string
  /** The session's system prompt, whose tokens are not in `capacity`. */
  system?: string
  /** The compaction prompt under test; by default `COMPACTION_SYSTEM_PROMPT`. */
  prompt?: string
  /** The size of a summary, where the run sets one. */
  summaryTokens?: number
  /** Summaries are asked for as the published Compact does it. So they are for the stand-in, which fills any size. */
  shortSummaries?: boolean
}

export interface Memory {
  /** Called once for each finished turn, in order. The only place where state changes. */
  observe(turn: Turn): void | Promise<void>
  /** What the model is sent for this query, and why the rest was left out. */
  assemble(query: string, budget: number, moment?: Moment): Context | Promise<Context>
  /** It never reads the query, so a probe's `unprompted` is its `retained`, and needs no context of its own. */
  readonly ignoresQuery?: boolean
  /** It summarises, only in `observe`, and does nothing outside itself. So it may be played again for its `ceiling`. */
  readonly hasNoEffects?: boolean
  /** Called when the replay ends, whether or not it failed. */
  close?(): void | Promise<void>
}

/** What a strategy that builds whole requests has to know beside the query. */
export interface Moment {
  /** Before a turn: its messages that wait for the reply. Absent at a probe. */
  pending?: Turn['items']
  /** At a probe: what is asked, unless the agent is only taking its next step. */
  question?: string
  /** The tokens for the history and either of those. */
  room: number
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
  /** Where the blocks are the history within a whole request, it is the request that has to fit. */
  request?: {
    budget: number
    /** Those of its system prompt and its pending message. */
    otherTokens: number
    /** Why its provider would reject it. */
    rejected?: string
  }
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
   * detail, the cause is `dropped-by-summarizer` instead. With `any`, the harness looks for them in every call.
   */
  shownIn?: readonly number[] | 'any'
}

/** A strategy broke its contract, or ended. The message is a whole account. */
export class StrategyFailed extends Error {
  override readonly name = 'StrategyFailed'
}
