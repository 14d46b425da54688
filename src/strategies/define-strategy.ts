import type { StrategyParameters } from '../settings/strategy-settings.js'
import { readTokenCount } from '../settings/value-types.js'
import { InputError } from '../support/errors.js'
import type { Memory, Setting, Strategy } from './strategy.js'

export interface ConfigurableStrategy<P extends StrategyParameters> extends Strategy {
  readonly parameters: Readonly<P>
  with(parameters: Partial<P>): ConfigurableStrategy<P>
}

/** Makes a strategy whose settings a config can change. `parameters` gives their names, types and defaults. */
export function defineStrategy<P extends StrategyParameters>(
  name: string,
  parameters: P,
  start: (setting: Setting, parameters: Readonly<P>) => Memory,
  more: Pick<Strategy, 'description' | 'close' | 'lastWords'> = {},
): ConfigurableStrategy<P> {
  return {
    ...more,
    name,
    parameters,
    start: (setting) => start(setting, parameters),
    with(changes) {
      const read = Object.entries(changes).map(([key, given]) => [key, readParameter(name, parameters, key, given)])
      return defineStrategy(name, { ...parameters, ...Object.fromEntries(read) }, start, more)
    },
  }
}

/** A user's value for one of the `known` parameters, checked. A count of tokens may be written as "8k". */
export function readParameter(name: string, known: StrategyParameters, key: string, given: unknown): unknown {
  const mayBeTokens = typeof given === 'string' && typeof known[key] === 'number' && /tokens/i.test(key)
  const value = (mayBeTokens ? readTokenCount(given) : undefined) ?? given
  checkParameter(name, known, key, value)
  return value
}

function checkParameter(name: string, known: StrategyParameters, key: string, value: unknown): void {
  if (!Object.hasOwn(known, key)) {
    const names = Object.keys(known).join(', ') || 'none'
    throw new InputError(`The strategy "${name}" has no parameter "${key}". It has: ${names}.`)
  }
  const type = typeof known[key]
  const most = key.endsWith('Share') ? 1 : Infinity
  if (typeof value !== type || (typeof value === 'number' && !(value >= 0 && value <= most))) {
    const wanted = type === 'number' ? `a number from 0 ${most === 1 ? 'to 1' : 'up'}` : `a ${type}`
    throw new InputError(`The parameter "${key}" of "${name}" is ${JSON.stringify(value)}. Give ${wanted}.`)
  }
}
