import { existsSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { InputError, messageOf } from '../../support/errors.js'
import { sha256 } from '../../support/hash.js'
import type { Strategy } from '../strategy.js'

/** The strategy that a user's file exports: its default export, or else its only one. */
export async function loadPlugin(path: string): Promise<{ strategy: Strategy; sourceHash: string }> {
  const file = resolve(path)
  if (!existsSync(file)) throw new InputError(`${path}: there is no such plugin file. Check the path in --strategies.`)
  const { createJiti } = await import('jiti')
  // A plugin can then import "bothways" from anywhere, installed beside it or not.
  const jiti = createJiti(import.meta.url, {
    virtualModules: { bothways: await import('./kit.js') },
    interopDefault: false,
  })
  const exports = await jiti.import<Record<string, unknown>>(file).catch((error: unknown) => {
    throw new InputError(`${path} could not be loaded: ${messageOf(error)}`)
  })
  const found = [exports.default, exports].some(isStrategy) ? [exports.default ?? exports] : Object.values(exports)
  const [strategy, another] = found.filter(isStrategy)
  if (!strategy || another) {
    throw new InputError(`${path} has to export one strategy, { name, start }, as its default. See docs/plugins.md.`)
  }
  return { strategy, sourceHash: sha256(readFileSync(file, 'utf8').replaceAll('\r\n', '\n')) }
}

export function isStrategy(value: unknown): value is Strategy {
  const { name, start } = (value ?? {}) as Partial<Strategy>
  return typeof name === 'string' && name !== '' && typeof start === 'function'
}
