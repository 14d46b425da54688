// The one list of settings. Flags, the config, the library's options, a run's manifest and the gate's checks come from it.
import { ENCODINGS, TOKENIZERS } from '../text/tokenizer.js'
import { modelOrList, modelSettings, modelSpec, storedModelSettings } from './model-settings.js'
import { type StrategySettings, splitStrategies, strategy } from './strategy-settings.js'
import * as type from './value-types.js'

export type Group = 'sessions' | 'probes' | 'replay' | 'models' | 'calls' | 'threads' | 'output'

export interface SettingDefinition {
  type: type.ValueType<unknown>
  default?: unknown
  /** A command takes the flags of whole groups. */
  group: Group
  flag?: string
  help: string
  /**
   * False where it changes no result, or only through the data or the prompt, which a run hashes. Otherwise a run
   * stores it and a resume has to repeat it. Then: does a gate take it from a baseline, and must two sides agree on it?
   */
  stored: false | { inherited: boolean; mustMatch: boolean }
}

const MEASURES = { inherited: true, mustMatch: true } as const
/** A change shows in the data's hash, or is what the comparison is about. */
const MAY_DIFFER = { inherited: true, mustMatch: false } as const
/** Only the caller may name a model, since it costs money. */
const NAMES_A_MODEL = { inherited: false, mustMatch: true } as const

const notSplit = (given: string): string[] => [given]
const outsideBraces = (given: string): string[] => given.split(/,(?![^{]*\})/).flatMap((part) => part.trim() || [])

// biome-ignore format: a table reads best with each setting on two lines
export const SETTINGS = {
  paths: { type: type.listOf(type.path, { least: 0 }), group: 'sessions', stored: false,
    help: 'files or folders in any known format' },
  exclude: { type: type.listOf(type.text, { least: 0, split: outsideBraces }), group: 'sessions', stored: MAY_DIFFER,
    flag: '--exclude <glob>', help: 'files or folders to pass over; repeatable' },
  limit: { type: type.whole(1), group: 'sessions', stored: MAY_DIFFER,
    flag: '--limit <n>', help: 'only the first n sessions' },
  redact: { type: type.yesOrNo, default: true, group: 'sessions', stored: false,
    flag: '--redact', help: 'blank out what looks like a secret' },

  probes: { type: type.path, group: 'probes', stored: false,
    flag: '--probes <file>', help: 'your own probes, as CSV or JSON Lines' },
  plant: { type: type.whole(0), default: 0, group: 'probes', stored: MAY_DIFFER,
    flag: '--plant <n>', help: 'plant n unguessable details in each session' },
  probeWriter: { type: modelSpec, group: 'probes', stored: NAMES_A_MODEL,
    flag: '--probe-writer <spec>', help: 'a model that writes more probes' },
  seed: { type: type.whole(0), default: 1, group: 'probes', stored: MEASURES,
    flag: '--seed <n>', help: "for probes and the judges' order" },

  strategies: { type: type.listOf(strategy, { split: splitStrategies }), group: 'replay', stored: MAY_DIFFER,
    flag: '--strategies <a,b>', help: "names, paths of plugins or message functions, or 'exec:COMMAND'" },
  windows: { type: type.windows, default: [8192], group: 'replay', stored: MAY_DIFFER,
    flag: '--window <n,n>', help: 'context windows in tokens, such as 8192,200k' },
  outputReserve: { type: type.tokenCount(0), default: 512, group: 'replay', stored: MEASURES,
    flag: '--output-reserve <n>', help: 'tokens kept for the reply' },
  /** Its text. The flag and the config name a file. */
  prompt: { type: type.path, group: 'replay', stored: false,
    flag: '--prompt <file>', help: 'the compaction prompt (default: the built-in one)' },
  summaryTokens: { type: type.tokenCount(1), group: 'replay', stored: MAY_DIFFER,
    flag: '--summary-tokens <n>', help: "a summary's size, which the summarizer is told (default: up to a third of the room and 16000; compact 1200)" },
  shortSummaries: { type: type.yesOrNo, default: false, group: 'replay', stored: MAY_DIFFER,
    help: "ask a model for rolling summaries as the published Compact does: at most 1200 tokens, and told to merge" },
  repeats: { type: type.whole(1), default: 1, group: 'replay', stored: MAY_DIFFER,
    flag: '--repeats <n>', help: 'replays of each session' },
  /** In seconds. */
  promptCacheTtl: { type: type.secondsOrNever, default: 300, group: 'replay', stored: MAY_DIFFER,
    flag: '--prompt-cache-ttl <seconds|never>', help: "the pause in a session that empties the agent's prompt cache" },
  tokenizer: { type: type.oneOf(TOKENIZERS), default: 'gpt-tokenizer', group: 'replay', stored: MEASURES,
    flag: '--tokenizer <name>', help: TOKENIZERS.join(' or ') },
  encoding: { type: type.oneOf(ENCODINGS), default: 'cl100k_base', group: 'replay', stored: MEASURES,
    flag: '--encoding <name>', help: ENCODINGS.join(' or ') },

  summarizer: { type: modelOrList, default: 'extractive', group: 'models', stored: NAMES_A_MODEL,
    flag: '--summarizer <spec>', help: 'writes the summaries; extractive is no model' },
  reader: { type: modelOrList, group: 'models', stored: NAMES_A_MODEL,
    flag: '--reader <spec>', help: 'answers the probes (default: none)' },
  model: { type: modelOrList, group: 'models', stored: false,
    flag: '--model <spec>', help: 'both summarizer and reader' },
  judges: { type: type.listOf(modelSpec, { least: 0, split: notSplit }), default: [], group: 'models', stored: NAMES_A_MODEL,
    flag: '--judge <spec>', help: "says what each summary still states, and marks the reader's replies; none, or repeat it for a committee" },
  priceAs: { type: type.text, group: 'models', stored: MAY_DIFFER,
    flag: '--price-as <spec>', help: "price the replay as this model's input (default: the reader)" },
  batch: { type: type.yesOrNo, group: 'models', stored: false,
    flag: '--batch', help: "send reader and judge calls through Anthropic's Message Batches" },

  /** In US dollars, over a run and its resumes. */
  maxCost: { type: type.dollars, group: 'calls', stored: false,
    flag: '--max-cost <usd>', help: 'stop before spending more' },
  /** By SPEC. Two sides of a comparison may differ in prices. */
  models: { type: modelSettings, default: {}, group: 'calls', stored: MEASURES,
    flag: '--price <spec=in,out>', help: "a model's dollars for a million tokens; repeatable" },
  concurrency: { type: type.whole(1), default: 4, group: 'calls', stored: false,
    flag: '--concurrency <n>', help: 'calls at a time' },
  retries: { type: type.whole(0), default: 5, group: 'calls', stored: false,
    flag: '--retries <n>', help: 'retries of each call' },
  /** In seconds. */
  timeout: { type: type.seconds, default: 300, group: 'calls', stored: false,
    flag: '--timeout <seconds>', help: 'the longest silence from a model; if given, also from your own strategy, in place of 30' },
  /** False turns the shared reply cache off. */
  cacheDir: { type: type.folderOrNone, default: '.bothways-cache', group: 'calls', stored: false,
    flag: '--cache-dir <dir>', help: 'where replies are kept' },
  recording: { type: type.path, group: 'calls', stored: false,
    flag: '--recording <file>', help: 'replies to commit: read before the cache, and added to' },
  cacheOnly: { type: type.yesOrNo, group: 'calls', stored: false,
    flag: '--cache-only', help: 'call nothing; a reply that is not cached is an error' },

  jobs: { type: type.whole(1), group: 'threads', stored: false,
    flag: '--jobs <n>', help: 'threads for the work that needs no model (default: one for each core)' },
  out: { type: type.path, group: 'output', stored: false,
    flag: '--out <dir>', help: 'the folder for the results (default: a new one under runs/)' },
} as const satisfies Record<string, SettingDefinition>

export type SettingName = keyof typeof SETTINGS

/** The names of the settings whose definition has this shape. */
export type NamesWith<Shape> = { [N in SettingName]: (typeof SETTINGS)[N] extends Shape ? N : never }[SettingName]

/** Settings as they are given: any may be missing. */
export type Options = {
  -readonly [N in keyof typeof SETTINGS]?: (typeof SETTINGS)[N]['type'] extends type.ValueType<infer T> ? T : never
}

export type Defaults = Required<Pick<Options, NamesWith<{ default: unknown }>>>

export const DEFINITIONS = Object.entries(SETTINGS) as [SettingName, SettingDefinition][]

export function withDefaults<T extends { [N in SettingName]?: unknown }>(options: T): T & Defaults {
  const defaults = DEFINITIONS.map(([name, definition]) => [name, options[name] ?? definition.default])
  return { ...options, ...Object.fromEntries(defaults) }
}

/** The flag's name, or else the setting's. */
export function flagOf(name: SettingName): string {
  const { flag = name }: SettingDefinition = SETTINGS[name]
  return flag.replace(/ .*/, '')
}

/** Only `restore` has it. The default is all that Claude Code sends of a hook's text. */
export const CHARS = {
  type: type.whole(1),
  default: 10_000,
  flag: '--chars <n>',
  help: 'the most characters to print',
} as const

type StoredName = Exclude<NamesWith<{ stored: object }>, 'strategies' | 'windows' | 'judges'>

/** All that shapes a run's results, but for its data and its prompt. */
export interface RunSettings extends Pick<Options & Defaults, StoredName> {
  strategies: StrategySettings[]
  windows: number[]
  judges: string[]
}

export type StoredRule = Exclude<SettingDefinition['stored'], false>

/** Of the settings that a run stores, those whose rule is `wanted`. */
export function pickStored<T extends { [N in SettingName]?: unknown }>(
  from: T,
  wanted: (rule: StoredRule) => boolean = () => true,
): Partial<T> {
  const picked = DEFINITIONS.filter(([, { stored }]) => stored && wanted(stored))
  return Object.fromEntries(picked.map(([name]) => [name, from[name]])) as Partial<T>
}

/** The stored settings alone, with their defaults. */
export function toRunSettings(given: Partial<RunSettings>): RunSettings {
  return pickStored(withDefaults({ ...given, models: storedModelSettings(given.models) })) as RunSettings
}

/** How two sets of values differ, in words. */
export function changedSettings<T extends object>(before: T, after: T): string[] {
  const names = new Set([...Object.keys(before), ...Object.keys(after)] as (keyof T & string)[])
  return [...names].flatMap((name) => {
    const [was, is] = [before[name], after[name]].map((value) => JSON.stringify(value) ?? 'not set')
    return was === is ? [] : `${name} was ${was} and is now ${is}`
  })
}
