import { InputError } from '../support/errors.js'
import type { ListedStrategy, ParameterValue, StrategyParameters, StrategySettings } from './strategy-settings.js'
import { readTokenCount } from './value-types.js'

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
