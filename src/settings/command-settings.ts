import { storedModelSettings } from './model-settings.js'
import {
  DEFINITIONS,
  type Defaults,
  type NamesWith,
  type Options,
  type SettingDefinition,
  type SettingName,
  withDefaults,
} from './settings.js'
import type { StrategySettings } from './strategy-settings.js'
import * as type from './value-types.js'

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
