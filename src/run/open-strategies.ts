import {
  EXEC,
  isCommand,
  isPluginPath,
  type NamedStrategy,
  type StrategySettings,
} from '../settings/strategy-settings.js'
import { pickValues, sweptLabel } from '../settings/sweep.js'
import { labelOf } from '../store/arm.js'
import { RECORDED } from '../strategies/built-in/recorded.js'
import { NAMED_STRATEGIES } from '../strategies/named-strategies.js'
import { commandHash, isStrategy, loadPlugin } from '../strategies/plugins/load-plugin.js'
import type { MessageFunction } from '../strategies/plugins/message-function.js'
import { messageStrategy } from '../strategies/plugins/message-strategy.js'
import { AnswersShifted, programStrategy } from '../strategies/plugins/program.js'
import type { Strategy } from '../strategies/strategy.js'
import { InputError, messageOf } from '../support/errors.js'
import { excerptAround } from '../text/plain-text.js'
import type { BenchOptions, StrategySource } from './options.js'

/** How long users' code may take over one step, unless `--timeout` is given. */
export const PATIENCE_SECONDS = 30
/** A `--timeout` that suits a model's stream may be less than a program needs to start. */
const LEAST_PATIENCE_SECONDS = 3
const LONGEST_DESCRIPTION = 500

export interface Choice extends Omit<NamedStrategy, 'use'> {
  use: StrategySource
  /** The parameters that were lists, whose values go into its label. */
  swept?: readonly string[]
}

export type OpeningOptions = Pick<BenchOptions, 'timeout'> & { keyEnvs?: readonly string[] }

/** Its description shapes no result, so a run stores that apart from the settings. */
export type DescribedSettings = StrategySettings & Pick<Strategy, 'description'>

/** A strategy that is ready to start, in this thread. */
export interface OpenStrategy {
  settings: DescribedSettings
  strategy: Strategy
  /** It is not one of ours. */
  isForeign?: boolean
}

export function openingOptions({ timeout, models = {} }: BenchOptions): OpeningOptions {
  return { timeout, keyEnvs: Object.values(models).flatMap(({ apiKeyEnv }) => apiKeyEnv ?? []) }
}

export function patienceOf({ timeout = PATIENCE_SECONDS }: OpeningOptions): number {
  return Math.max(timeout, LEAST_PATIENCE_SECONDS)
}

export async function openStrategy(choice: Choice, options: OpeningOptions = {}): Promise<OpenStrategy> {
  const { label, parameters = {}, swept } = choice
  const found = await find(choice, options)
  if (Object.keys(parameters).length > 0 && !found.strategy.with) {
    throw new InputError(`The strategy "${found.strategy.name}" has no parameters. Remove them from the config.`)
  }
  const strategy = found.strategy.with?.(parameters) ?? found.strategy
  const values = { ...parameters, ...strategy.parameters }
  const sweep = swept && { label: label ?? strategy.name, values: pickValues(values, swept) }
  const name = sweep ? sweptLabel(sweep) : (label ?? strategy.name)
  if ((name === RECORDED) !== (found.use === RECORDED) || labelOf({ strategy: name }) !== name) {
    throw new InputError(
      `The label "${name}" cannot be used: "${RECORDED}" names the recording's own compactions alone.`,
    )
  }
  return {
    strategy,
    isForeign: !found.isBuiltIn,
    settings: {
      label: name,
      use: found.use,
      description: found.isBuiltIn ? undefined : ownDescription(strategy),
      parameters: { ...strategy.parameters },
      overrides: Object.keys(parameters).length > 0 ? parameters : undefined,
      ignoresWindow: strategy.ignoresWindow,
      sourceHash: found.sourceHash,
      sweep,
    },
  }
}

function ownDescription({ description }: Strategy): string {
  // A plugin in plain JavaScript can give anything.
  return typeof description === 'string' ? excerptAround(description, LONGEST_DESCRIPTION) : ''
}

export interface CloseFailure {
  label: string
  message: string
  /** It came to light that the strategy's answers cannot be trusted. Otherwise its results stand. */
  voidsResults?: boolean
}

export async function closeStrategies(all: readonly OpenStrategy[]): Promise<CloseFailure[]> {
  const close = async ({ settings: { label }, strategy }: OpenStrategy): Promise<CloseFailure[]> => {
    try {
      await strategy.close?.()
      return []
    } catch (error) {
      return [{ label, message: messageOf(error), voidsResults: error instanceof AnswersShifted }]
    }
  }
  return (await Promise.all(all.map(close))).flat()
}

interface Found extends Pick<StrategySettings, 'use' | 'sourceHash'> {
  strategy: Strategy
  isBuiltIn?: boolean
}

async function find({ use, folder }: Choice, { keyEnvs }: OpeningOptions): Promise<Found> {
  if (isStrategy(use)) return { strategy: use, use: use.name }
  if (typeof use === 'function') {
    const strategy = messageStrategy(use as MessageFunction, { ...use })
    return { strategy, use: strategy.name }
  }
  if (typeof use !== 'string') {
    throw new InputError(
      'A strategy has to be a name, a path, a function of messages, or an object with name and start.',
    )
  }
  if (isCommand(use)) {
    return {
      strategy: programStrategy(use, { folder, keyEnvs }),
      use,
      sourceHash: commandHash(use.slice(EXEC.length), folder),
    }
  }
  if (isPluginPath(use)) return { ...(await loadPlugin(use)), use }
  const strategy = NAMED_STRATEGIES.find(({ name }) => name === use.trim().toLowerCase())
  if (strategy) return { strategy, use: strategy.name, isBuiltIn: true }
  const names = NAMED_STRATEGIES.map(({ name }) => name).join(', ')
  throw new InputError(
    `There is no strategy "${use}". Choose from ${names}, or give a plugin's path, such as ./mine.ts, or 'exec:COMMAND'.`,
  )
}
