import type { z } from 'zod'
import type { ValueType, Zod } from './value-types.js'

export const DEFAULT_STRATEGIES = ['compact', 'thrift', 'naive', 'compact-rolling', 'steady']

export type ParameterValue = number | string | boolean
export type StrategyParameters = Record<string, ParameterValue>

/** A built-in strategy's name, a plugin's path or a command, with its name in the results and the parameters that the user set. */
export interface NamedStrategy {
  use: string
  label?: string
  parameters?: StrategyParameters
  /** Where a command runs; by default the working folder. One from a config runs in the config's. */
  folder?: string
}

/** A strategy as the user names it. A parameter with a list of values makes a sweep: it runs once with each. */
export interface ListedStrategy extends Omit<NamedStrategy, 'parameters'> {
  parameters?: Record<string, ParameterValue | readonly ParameterValue[]>
}

/** A strategy as a run records it. */
export interface StrategySettings extends Required<Omit<NamedStrategy, 'folder'>> {
  /** Those of `parameters` that the user set. */
  overrides?: StrategyParameters
  /** It is no rival to those that are held to the window. */
  ignoresWindow?: boolean
  /** The windows at which the stand-in wrote its summaries, where the run's recording lacks some. */
  standInAt?: number[]
  /** Of a plugin's file, or of a command's scripts. */
  sourceHash?: string
  /** Where it is one of a sweep: the label that they share, and its own value of each parameter that was a list. */
  sweep?: { label: string; values: StrategyParameters }
}

export const EXEC = 'exec:'

export function isCommand(name: string): boolean {
  return name.startsWith(EXEC)
}

export function isPluginPath(name: string): boolean {
  return !isCommand(name) && /[/\\]|\.[cm]?[jt]s$/i.test(name)
}

/** With only the parameters that the user set, so that the rest follow today's defaults. */
export function asChosen({ label, use, overrides = {} }: StrategySettings): Required<Omit<NamedStrategy, 'folder'>> {
  return { label, use, parameters: overrides }
}

/** Commas part strategies, except within the quotes of a command. */
export function splitStrategies(given: string): string[] {
  const parts = given.match(/\s*exec:(?:"[^"]*"|'[^']*'|[^,])*|[^,]+/g) ?? []
  return parts.flatMap((part) => part.trim() || [])
}

export function parametersSchema(z: Zod): z.ZodType<StrategyParameters> {
  return z.record(z.string(), z.union([z.number(), z.string(), z.boolean()]))
}

export const strategy: ValueType<string | ListedStrategy> = {
  schema(z) {
    const use = z.string().min(1).describe("A built-in strategy's name, a plugin's path, or exec:COMMAND")
    const label = z.string().min(1).optional().describe('Its name in the results')
    const value = z.union([z.number(), z.string(), z.boolean()])
    const parameters = z.record(z.string(), z.union([value, z.array(value)])).optional()
    const described = parameters.describe('A list of values runs the strategy once with each')
    return z.union([use, z.strictObject({ use, label, parameters: described })])
  },
  fromConfig(choice, beside) {
    const named = typeof choice === 'string' ? { use: choice } : choice
    if (isCommand(named.use)) return { ...named, folder: beside('.') }
    const located = (use: string): string => (isPluginPath(use) ? beside(use) : use)
    return typeof choice === 'string' ? located(choice) : { ...choice, use: located(choice.use) }
  },
}
