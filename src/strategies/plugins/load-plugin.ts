import { existsSync } from 'node:fs'
import { parse, resolve } from 'node:path'
import { InputError, messageOf } from '../../support/errors.js'
import { packagePath } from '../../support/this-package.js'
import { oneLine } from '../../text/plain-text.js'
import { BUILT_IN } from '../built-in/index.js'
import { RECORDED } from '../built-in/recorded.js'
import type { Strategy } from '../strategy.js'
import type { FunctionOptions, MessageFunction } from './message-function.js'
import { messageStrategy } from './message-strategy.js'
import { fileHash, moduleHash } from './source-hash.js'

/** The strategy that a user's file exports: its default export, or else its only one. Failing that, its message function. */
export async function loadPlugin(path: string): Promise<{ strategy: Strategy; sourceHash: string }> {
  const file = resolve(path)
  if (!existsSync(file)) throw new InputError(`${path}: there is no such plugin file. Check the path in --strategies.`)
  if (/\.(py|rb|sh)$/i.test(file))
    throw new InputError(`${path} is not JavaScript or TypeScript. Run it as 'exec:COMMAND ${path}'.`)
  const { createJiti } = await import('jiti')
  // A plugin can then import "bothways" from anywhere, installed beside it or not.
  const jiti = createJiti(import.meta.url, {
    virtualModules: { bothways: await import('./kit.js') },
    alias: { 'bothways/agent': packagePath('dist/agent/index.js') },
    interopDefault: false,
  })
  const exports = await jiti.import<Record<string, unknown>>(file).catch((error: unknown) => {
    // Errors are printed on one line, and a loader's message often has several.
    throw new InputError(`${path} could not be loaded: ${oneLine(messageOf(error))}`)
  })
  const found = [exports.default, exports].some(isStrategy) ? [exports.default ?? exports] : Object.values(exports)
  const [strategy, another] = found.filter(isStrategy)
  if (strategy && !another) return { strategy, sourceHash: fileHash(file) }

  const run = exports.default ?? exports
  if (typeof run !== 'function') {
    throw new InputError(
      `${path} has to export one strategy, { name, start }, or a function of messages, as its default. See docs/plugins.md.`,
    )
  }
  const { name, base } = parse(file)
  const isTaken = name === RECORDED || BUILT_IN.some((builtIn) => builtIn.name === name)
  // CommonJS puts its other exports on the function.
  const options: FunctionOptions = Object.assign({ name: isTaken ? base : name }, run, exports)
  return { strategy: messageStrategy(run as MessageFunction, options), sourceHash: moduleHash(file) }
}

export function isStrategy(value: unknown): value is Strategy {
  const { name, start } = (value ?? {}) as Partial<Strategy>
  return typeof name === 'string' && name !== '' && typeof start === 'function'
}
