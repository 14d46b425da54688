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

/** The stored settings alone. One that is missing, as in a run from before it existed, means what it did then. */
export function toRunSettings(given: Partial<RunSettings>): RunSettings {
  const filled = DEFINITIONS.map(([name, { formerly }]) => [name, (given as Options)[name] ?? formerly])
  return pickStored(withDefaults(Object.fromEntries(filled))) as RunSettings
}

/** How two sets of values differ, in words. */
export function changedSettings<T extends object>(before: T, after: T): string[] {
  const names = new Set([...Object.keys(before), ...Object.keys(after)] as (keyof T & string)[])
  return [...names].flatMap((name) => {
    const [was, is] = [before[name], after[name]].map((value) => JSON.stringify(value) ?? 'not set')
    return was === is ? [] : `${name} was ${was} and is now ${is}`
  })
}
