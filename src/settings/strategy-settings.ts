import type { z } from 'zod'
import { InputError } from '../support/errors.js'
import { readTokenCount, type ValueType, type Zod } from './value-types.js'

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

/** Every one is a replay of all sessions, and the reports compare each with every other. */
const MOST_COMBINATIONS = 100

type Listed = Omit<ListedStrategy, 'use'> & { use: unknown }
type Expanded<T> = Omit<T, 'parameters'> & { parameters: StrategyParameters; swept?: string[] }

/** A strategy for each combination of the values in its lists. The last list changes fastest. */
export function expandSweep<T extends Listed>(listed: T): Expanded<T>[] {
  const given = Object.entries(listed.parameters ?? {})
  const lists = given.flatMap(([name, values]) => (Array.isArray(values) ? { name, values } : []))
  for (const { name, values } of lists) checkList(`The list for "${name}" of "${nameOf(listed)}"`, values)
  const size = lists.reduce((product, { values }) => product * values.length, 1)
  if (size > MOST_COMBINATIONS) {
    throw new InputError(
      `The lists of "${nameOf(listed)}" make ${size} combinations, and a sweep takes ${MOST_COMBINATIONS}. Shorten them, or sweep one parameter at a time.`,
    )
  }
  const combinations = given.reduce<StrategyParameters[]>(
    (begun, [name, values]) => begun.flatMap((one) => [values].flat().map((value) => ({ ...one, [name]: value }))),
    [{}],
  )
  const swept = lists.length > 0 ? lists.map(({ name }) => name) : undefined
  return combinations.map((parameters) => ({ ...listed, parameters, swept }))
}

/** "pi:trigger=0.5:keepTokens=8000". It has no comma, which would part it in `--strategies`. */
export function sweptLabel({ label, values }: NonNullable<StrategySettings['sweep']>): string {
  return [label, ...valueNames(values)].join(':')
}

export function valueNames(values: StrategyParameters): string[] {
  return Object.entries(values).map(([name, value]) => `${name}=${value}`)
}

export function pickValues(parameters: StrategyParameters, names: readonly string[]): StrategyParameters {
  return Object.fromEntries(names.map((name) => [name, parameters[name] ?? '']))
}

/** What a name stands for in a config: a strategy with its parameters, a whole sweep, or one of a sweep. */
export function findListed(
  strategies: readonly (string | ListedStrategy)[] | undefined,
  name: string | ListedStrategy,
): ListedStrategy | undefined {
  const listed = strategies?.filter((one) => typeof one === 'object') ?? []
  const whole = listed.find((one) => nameOf(one) === name)
  if (whole || typeof name !== 'string') return whole
  const sweeps = listed.filter((one) => name.startsWith(`${nameOf(one)}:`))
  for (const { swept, ...one } of sweeps.flatMap((sweep) => expandSweep(sweep))) {
    const written = pickValues(one.parameters, swept ?? [])
    const read = Object.entries(written).map(([key, value]) => [key, readTokenCount(String(value)) ?? value])
    const labels = [written, Object.fromEntries(read)].map((values) => sweptLabel({ label: nameOf(one), values }))
    if (labels.includes(name)) return { ...one, label: name }
  }
  return undefined
}

function nameOf({ label, use }: Listed): string {
  return label ?? String(typeof use === 'string' ? use : (use as { name?: unknown } | undefined)?.name)
}

function checkList(which: string, values: readonly ParameterValue[]): void {
  if (values.length === 0) throw new InputError(`${which} is empty. Give it a value, or remove it.`)
  const twice = values.find((value, index) => values.indexOf(value) < index)
  if (twice !== undefined) throw new InputError(`${which} has ${JSON.stringify(twice)} twice. Drop one.`)
}
