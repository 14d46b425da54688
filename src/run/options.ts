import type { Session } from '../sessions/session.js'
import { isRecorded } from '../settings/model-settings.js'
import type { ModelMatrix } from '../settings/read-config.js'
import { DEFINITIONS, flagOf, type NamesWith, type Options, withDefaults } from '../settings/settings.js'
import type { ListedStrategy } from '../settings/strategy-settings.js'
import { commaAdvice } from '../settings/value-types.js'
import type { ListedSession } from '../store/listed-sessions.js'
import type { Shard } from '../store/manifest.js'
import type { MessageFunction } from '../strategies/plugins/message-function.js'
import type { Strategy } from '../strategies/strategy.js'
import { InputError } from '../support/errors.js'

/** A built-in strategy's name, a plugin's path, `exec:COMMAND`, a strategy, or a function of OpenAI messages. */
export type StrategySource = string | Strategy | MessageFunction

/** A strategy, perhaps with its own label and settings. A list of values for a setting runs it with each. */
export type StrategyChoice = StrategySource | (Omit<ListedStrategy, 'use'> & { use: StrategySource })

/** Where sessions come from, and how they get their probes. With no `paths` or `sessions`, the bundled dataset. */
export interface DataOptions
  extends Pick<Options, NamesWith<{ group: 'sessions' | 'probes' | 'threads' }> | 'tokenizer' | 'encoding'> {
  sessions?: Iterable<Session>
  /** The `manifest.sessions` of a run to be compared with. The sessions then get the mined probes that it had. */
  earlierSessions?: readonly ListedSession[]
  onWarning?(message: string): void
}

/** How models are called. None of this changes a result, but for `models`. */
export interface CallOptions extends Pick<Options, NamesWith<{ group: 'calls' }> | 'batch'> {
  /** Stops the run, resumably. */
  signal?: AbortSignal
}

export interface BenchOptions extends DataOptions, CallOptions, Omit<Options, 'strategies' | 'model'> {
  strategies?: readonly StrategyChoice[]
  /** What tells this run from the others that are made with it: its prompt's file, or its side of a gate. */
  label?: string
  /** Serves the arms whose summaries it has, where no summarizer is named. For the bundled dataset, the shipped one. */
  fallbackRecording?: string
  resume?: boolean
  shard?: Shard
  /** Asks the reader and the judges only about probes whose evidence was compacted. */
  compactedOnly?: boolean
  onProgress?(done: number, total: number): void
}

export interface MatrixOptions extends Omit<BenchOptions, keyof ModelMatrix>, ModelMatrix {
  /** In place of `prompt`: a run is made with each. */
  prompts?: readonly NamedPrompt[]
}

export interface NamedPrompt {
  name: string
  text: string
}

/** Refuses options that make no sense, alone or together. Messages use the flags' names. */
export function checkOptions(options: BenchOptions): void {
  for (const [name, { type }] of DEFINITIONS) {
    const value = (options as Options)[name]
    const fault = value !== undefined && type.fault?.(value)
    if (fault) throw new InputError(`${flagOf(name)} ${fault}`)
  }

  const { windows, outputReserve, judges, reader, shard } = withDefaults(options)
  const smallest = Math.min(...windows)
  const faults: [boolean | undefined, string][] = [
    [
      outputReserve >= smallest,
      `--output-reserve ${outputReserve} leaves no room in a --window of ${smallest}. Lower the reserve or raise the window.${commaAdvice(windows)}`,
    ],
    [outputReserve === 0 && !!reader, '--output-reserve 0 leaves the reader no room to reply. Raise it.'],
    [
      options.batch && !reader && judges.length === 0,
      '--batch sends reader and judge calls. Add --reader SPEC, or drop it.',
    ],
    [
      isRecorded(options.summarizer ?? ''),
      'A recording is named by its file. Give --recording FILE, and no --summarizer.',
    ],
    [options.resume && !options.out, '--resume needs --out with the folder of the run to go on with.'],
    [
      options.cacheOnly && options.cacheDir === false && !options.recording,
      '--cache-only and --no-cache exclude each other. Drop one.',
    ],
    [options.prompt?.trim() === '', 'The compaction prompt is empty. Write one, or leave --prompt out.'],
    [
      shard && !([shard.index, shard.count].every(Number.isInteger) && shard.index >= 1 && shard.index <= shard.count),
      `--shard ${shard?.index}/${shard?.count} does not exist. Shards run from 1/N to N/N.`,
    ],
  ]
  const fault = faults.find(([applies]) => applies)
  if (fault) throw new InputError(fault[1])
}
