import type { StrategySettings } from '../../settings/strategy-settings.js'
import { DEFAULT_STRATEGIES, isPluginPath } from '../../settings/strategy-settings.js'
import { labelOf } from '../../store/arm.js'
import { BUILT_IN } from '../../strategies/built-in/index.js'
import { RECORDED, recorded } from '../../strategies/built-in/recorded.js'
import { isStrategy, loadPlugin } from '../../strategies/plugins/load-plugin.js'
import type { Strategy } from '../../strategies/strategy.js'
import { InputError } from '../../support/errors.js'
import type { BenchOptions, StrategyChoice } from '../options.js'

export interface ChosenStrategy {
  settings: StrategySettings
  strategy: Strategy
  /** Another thread can make it from its settings. */
  portable: boolean
}

/** By default `recorded` is among them; it takes part only where a session has a readable compaction. */
export async function chooseStrategies(
  { strategies, reader }: BenchOptions,
  resumedVersion?: number,
): Promise<ChosenStrategy[]> {
  // An unfinished run goes on with the defaults of its day.
  const defaults = DEFAULT_STRATEGIES.filter((name) => resumedVersion !== 1 || name !== 'steady')
  // A reader would have to be paid for the whole history on every probe.
  const choices = strategies ?? [...defaults, ...(reader ? [] : ['full']), RECORDED]
  const chosen = await Promise.all(choices.map(choose))
  const labels = chosen.map(({ settings }) => settings.label)
  const twice = labels.find((label, index) => labels.indexOf(label) < index)
  if (twice)
    throw new InputError(`The strategy "${twice}" is listed twice. Drop one, or give each a label in the config.`)
  return chosen
}

async function choose(choice: StrategyChoice): Promise<ChosenStrategy> {
  const { use, label, parameters = {} } = typeof choice === 'string' || isStrategy(choice) ? { use: choice } : choice
  const found = await find(use)
  if (Object.keys(parameters).length > 0 && !found.strategy.with) {
    throw new InputError(`The strategy "${found.strategy.name}" has no parameters. Remove them from the config.`)
  }
  const strategy = found.strategy.with?.(parameters) ?? found.strategy
  const name = label ?? strategy.name
  if ((name === RECORDED) !== (found.use === RECORDED) || labelOf({ strategy: name }) !== name) {
    throw new InputError(
      `The label "${name}" cannot be used: "${RECORDED}" names the recording's own compactions alone.`,
    )
  }
  return {
    strategy,
    portable: typeof use === 'string',
    settings: {
      label: name,
      use: found.use,
      parameters: { ...strategy.parameters },
      overrides: Object.keys(parameters).length > 0 ? parameters : undefined,
      ignoresWindow: strategy.ignoresWindow,
      sourceHash: found.sourceHash,
    },
  }
}

async function find(use: string | Strategy): Promise<{ strategy: Strategy; use: string; sourceHash?: string }> {
  if (typeof use !== 'string') return { strategy: use, use: use.name }
  if (isPluginPath(use)) return { ...(await loadPlugin(use)), use }
  const known = [...BUILT_IN, recorded([])]
  const strategy = known.find(({ name }) => name === use.trim().toLowerCase())
  if (strategy) return { strategy, use: strategy.name }
  const names = known.map(({ name }) => name).join(', ')
  throw new InputError(
    `There is no strategy "${use}". Choose from ${names}, or give a plugin's path, such as ./mine.ts.`,
  )
}
