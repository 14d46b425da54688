import { isFormatName, MESSAGE_FORMATS } from '../../messages/formats.js'
import type { ProviderMessage } from '../../messages/message-format.js'
import { LoopbackEndpoint } from '../../models/endpoint/loopback-endpoint.js'
import type { StrategyParameters } from '../../settings/strategy-settings.js'
import { InputError } from '../../support/errors.js'
import { type ConfigurableStrategy, defineStrategy } from '../define-strategy.js'
import { FunctionMemory } from './function-memory.js'
import { type AnyMessage, type FunctionOptions, HISTORIES, type MessageFunction } from './message-function.js'

let replaysBegun = 0

/** Makes a strategy of a function that takes messages and gives messages. */
export function messageStrategy<M = AnyMessage, P extends StrategyParameters = StrategyParameters>(
  run: MessageFunction<M, P>,
  options: FunctionOptions<P> = {},
): ConfigurableStrategy<P> {
  const { name = nameOf(run), format = 'openai', history = 'carried', parameters = {} as P } = options
  const refuse = (what: string, value: unknown, known: readonly string[]): never => {
    throw new InputError(`The ${what} of "${name}" is ${JSON.stringify(value)}. Use one of: ${known.join(', ')}.`)
  }
  if (!isFormatName(format)) refuse('format', format, Object.keys(MESSAGE_FORMATS))
  if (!HISTORIES.includes(history)) refuse('history', history, HISTORIES)

  // It outlives each replay, so that a client which was kept from an earlier one is noticed and not just refused.
  let endpoint: Promise<LoopbackEndpoint> | undefined
  let underWay = 0
  const close = async (): Promise<void> => {
    // Two runs may share this strategy, and the later to end closes it.
    if (underWay > 0) return
    const started = endpoint
    endpoint = undefined
    ;(await started)?.close()
    await options.close?.()
  }
  return defineStrategy(
    name,
    parameters,
    (setting, chosen) => {
      endpoint ??= LoopbackEndpoint.start()
      underWay++
      return new FunctionMemory(setting, {
        run: run as MessageFunction<ProviderMessage>,
        format: MESSAGE_FORMATS[format],
        carries: history === 'carried',
        ignoresQuery: options.ignoresQuery,
        parameters: chosen,
        replay: String(++replaysBegun),
        endpoint,
        release: () => void underWay--,
      })
    },
    { description: options.description, close },
  )
}

function nameOf({ name }: { name: string }): string {
  // Node calls a nameless default export "default". Test runners rewrite modules, and leave a name of their own on it.
  return /^(__vi\w*_default__|_default)$/.test(name) ? 'default' : name || 'function'
}
