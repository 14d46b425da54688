import { type Command, InvalidArgumentError, Option } from 'commander'
import type { MatrixOptions } from '../run/options.js'
import { mergeModelSettings } from '../settings/model-settings.js'
import type { Config } from '../settings/read-config.js'
import {
  DEFINITIONS,
  type Group,
  type Options,
  type SettingDefinition,
  type SettingName,
} from '../settings/settings.js'
import { findListed } from '../settings/sweep.js'
import { messageOf } from '../support/errors.js'
import { readText } from '../support/files.js'

/** No flag has a default here, so that a config file can fill what was not given. `prompt` is a file. */
export interface Flags extends Options, Pick<MatrixOptions, 'resume' | 'shard'> {
  config?: string
  cache?: boolean
  estimate?: boolean
  verbose?: boolean
  /** Every `--prompt`, in order. */
  promptFiles?: string[]
}

const TITLES: Record<Group, string> = {
  sessions: 'Sessions and probes:',
  probes: 'Sessions and probes:',
  replay: 'Replay:',
  models: 'Models (a spec is anthropic:MODEL, openai:MODEL or files:DIR):',
  calls: 'Calls:',
  output: 'The run:',
  threads: 'The run:',
}

interface FlagChoice {
  /** By default all. */
  groups?: readonly Group[]
  also?: readonly SettingName[]
  except?: readonly SettingName[]
  /** What the command does without a flag, where that is not the setting's default. */
  defaults?: Partial<Record<SettingName, string>>
  severalPrompts?: boolean
}

export function addSettingFlags(
  command: Command,
  { groups, also = [], except = [], defaults = {} }: FlagChoice,
): Command {
  for (const [name, definition] of DEFINITIONS) {
    const isTaken = (groups?.includes(definition.group) ?? true) || also.includes(name)
    if (!definition.flag || !isTaken || except.includes(name)) continue
    command.optionsGroup(TITLES[definition.group]).addOption(toOption(name, definition, defaults[name]))
    if (name === 'redact') command.option('--no-redact', 'keep the text exact, for models and in files')
    if (name === 'cacheDir') command.option('--no-cache', 'neither read nor write that cache')
  }
  return command
}

export const VERBOSE = ['--verbose', 'print every measure, the breakdowns and the causes of misses'] as const

/** For a command that makes runs. */
export function addRunFlags(command: Command, choice: FlagChoice): Command {
  return addSettingFlags(command, choice)
    .on('option:prompt', (file: string) => {
      const files = [...(command.getOptionValue('promptFiles') ?? []), file]
      if (files.length > 1 && !choice.severalPrompts) {
        command.error(
          `error: "${command.name()}" takes one --prompt. Give the old one with --against, or run several with "bench".`,
        )
      }
      command.setOptionValue('promptFiles', files)
    })
    .option('--config <file>', 'a YAML file of settings; flags override it')
    .option('--resume', 'go on with the run in --out, given the same flags')
    .option('--estimate', 'print the calls, tokens and dollars, and call nothing')
}

export function toOption(
  name: string,
  definition: Pick<SettingDefinition, 'flag' | 'help' | 'type' | 'default'>,
  shown = definition.default,
): Option {
  const { flag = '', help, type } = definition
  const worthShowing = shown && (typeof shown !== 'object' || Object.keys(shown).length > 0)
  const option = new Option(flag, worthShowing ? `${help} (default: ${shown})` : help)
  option.attributeName = () => name
  if (!type.fromFlag) return option
  return option.argParser((text, earlier: unknown) => {
    try {
      return type.fromFlag?.(text, earlier)
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error))
    }
  })
}

export async function configOf({ config }: Flags): Promise<Config> {
  return config ? (await import('../settings/read-config.js')).readConfig(config) : {}
}

/** The library's options for a command line: the config's, overridden by each flag that was given. */
export function optionsOf<C extends Config>(paths: readonly string[], flags: Flags, config: C): C {
  const given: Config = {
    ...flags,
    paths: paths.length > 0 ? paths : undefined,
    // A label of the config stands for its strategy with its parameters.
    strategies: flags.strategies?.map((name) => findListed(config.strategies, name) ?? name),
    summarizer: flags.summarizer ?? flags.model,
    reader: flags.reader ?? flags.model,
    prompt: flags.prompt === undefined ? undefined : readText(flags.prompt, 'the prompt'),
    promptFile: flags.prompt,
    cacheDir: flags.cache === false ? false : flags.cacheDir,
    models: mergeModelSettings(config.models, flags.models),
  }
  return { ...config, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) }
}
