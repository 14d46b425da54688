import type { z } from 'zod'
import type { ValueType, Zod } from './value-types.js'

export const DEFAULT_STRATEGIES = ['compact', 'thrift', 'naive', 'tail', 'compact-rolling', 'ranked']

export type StrategyParameters = Record<string, number | string | boolean>

/** A built-in strategy's name or a plugin's path, with its name in the results and the parameters that the user set. */
export interface NamedStrategy {
  use: string
  label?: string
  parameters?: StrategyParameters
}

/** A strategy as a run records it. */
export interface StrategySettings extends Required<NamedStrategy> {
  /** Those of `parameters` that the user set. */
  overrides?: StrategyParameters
  /** It is no rival to those that are held to the window. */
  ignoresWindow?: boolean
  /** Of a plugin's file. */
  sourceHash?: string
}

export function isPluginPath(name: string): boolean {
  return /[/\\]|\.[cm]?[jt]s$/i.test(name)
}

/** With only the parameters that the user set, so that the rest follow today's defaults. */
export function asChosen({ label, use, overrides = {} }: StrategySettings): Required<NamedStrategy> {
  return { label, use, parameters: overrides }
}

export function parametersSchema(z: Zod): z.ZodType<StrategyParameters> {
  return z.record(z.string(), z.union([z.number(), z.string(), z.boolean()]))
}

export const strategy: ValueType<string | NamedStrategy> = {
  schema(z) {
    const use = z.string().min(1).describe("A built-in strategy's name, or a plugin's path")
    const label = z.string().min(1).optional().describe('Its name in the results')
    return z.union([use, z.strictObject({ use, label, parameters: parametersSchema(z).optional() })])
  },
  fromConfig(choice, beside) {
    const located = (use: string): string => (isPluginPath(use) ? beside(use) : use)
    return typeof choice === 'string' ? located(choice) : { ...choice, use: located(choice.use) }
  },
}
