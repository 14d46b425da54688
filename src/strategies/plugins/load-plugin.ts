import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, parse, resolve } from 'node:path'
import { InputError, messageOf } from '../../support/errors.js'
import { sha256 } from '../../support/hash.js'
import { packagePath } from '../../support/this-package.js'
import { oneLine } from '../../text/plain-text.js'
import { BUILT_IN } from '../built-in/index.js'
import { RECORDED } from '../built-in/recorded.js'
import type { Strategy } from '../strategy.js'
import type { FunctionOptions, MessageFunction } from './message-function.js'
import { messageStrategy } from './message-strategy.js'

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

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"\n]*)['"]/g
const ENDINGS = ['', '.ts', '.mts', '.tsx', '.js', '.mjs', '.cjs', '/index.ts', '/index.js']
const SHELL_WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\])+/g
/** Other files on a command line may be ones that the program writes. */
const SCRIPT = /\.(py|[cm]?[jt]s|rb|sh|pl|php|lua|go|java|kts|exs|r|jl)$/i

/** A run stores the hash of its strategies' code, so that a resume and the gate notice a change. */
function fileHash(file: string): string {
  return sha256(sourceOf(file))
}

/** Of a module and all that it imports by a relative path: a function's file is often a few lines around the real code. */
function moduleHash(file: string): string {
  const files = new Set([file])
  for (const importer of files) {
    for (const [, specifier = ''] of sourceOf(importer).matchAll(RELATIVE_IMPORT)) {
      const path = resolve(dirname(importer), specifier)
      const found = [...ENDINGS.map((ending) => path + ending), path.replace(/js(x?)$/, 'ts$1')].find(isFile)
      if (found) files.add(found)
    }
  }
  return sha256([...files].map(fileHash).join())
}

/** Of the scripts that a command names. Nothing where it names none. */
export function commandHash(command: string, folder = '.'): string | undefined {
  const words = (command.match(SHELL_WORD) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'|\\(\W)/g, '$1$2$3'))
  const named = words.filter((word, index) => SCRIPT.test(word) || (index === 0 && word.startsWith('./')))
  const files = named.map((word) => resolve(folder, word)).filter(isFile)
  return files.length > 0 ? sha256(files.map(moduleHash).join()) : undefined
}

function sourceOf(file: string): string {
  return readFileSync(file, 'utf8').replaceAll('\r\n', '\n')
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile()
  } catch {
    // A word of a command can be too long for a path, or pass through a file.
    return false
  }
}
