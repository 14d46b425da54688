import type { ModelSettings } from '../models/model.js'
import type { Session } from '../sessions/session.js'
import type { Shard } from '../store/manifest.js'
import type { Strategy, StrategyParameters } from '../strategies/strategy.js'
import type { TokenizerOptions } from '../tokens/tokenizer.js'

/** A built-in strategy's name, a plugin's path or a strategy, perhaps with its own label and settings. */
export type StrategyChoice =
  string | Strategy | { use: string | Strategy; label?: string; parameters?: StrategyParameters }

/** Where sessions come from, and how they get their probes. */
export interface DataOptions extends TokenizerOptions {
  /** Files or folders in any known format. With neither these nor `sessions`, the bundled dataset. */
  paths?: readonly string[]
  sessions?: Iterable<Session>
  /** Only the first so many sessions. */
  limit?: number
  /** The path of a CSV or JSON Lines file of probes. */
  probes?: string
  /** How many probes to plant in each session. */
  plant?: number
  probeWriter?: string
  redact?: boolean
  seed?: number
  onWarning?(message: string): void
  /** Asked before sessions that seem to hold secrets go to a remote model. False stops with an `InputError`. */
  confirmSecrets?(): boolean | Promise<boolean>
}

/** How models are called. None of this changes a result, but for `models`. */
export interface CallOptions {
  /** By SPEC. */
  models?: Record<string, ModelSettings>
  /** False turns the shared reply cache off. */
  cacheDir?: string | false
  cacheOnly?: boolean
  concurrency?: number
  retries?: number
  /** In seconds. */
  timeout?: number
  /** In US dollars, over a run and its resumes. */
  maxCost?: number
  batch?: boolean
  /** Stops the run, resumably. */
  signal?: AbortSignal
}

export interface BenchOptions extends DataOptions, CallOptions {
  strategies?: readonly StrategyChoice[]
  windows?: readonly number[]
  outputReserve?: number
  summarizer?: string
  reader?: string
  judges?: readonly string[]
  /** The compaction prompt's text. */
  prompt?: string
  /** The model whose price is put on the replay's tokens; by default the reader, or else the summarizer. */
  priceAs?: string
  repeats?: number
  /** By default a new folder under runs/. */
  out?: string
  resume?: boolean
  shard?: Shard
  onProgress?(done: number, total: number): void
}
