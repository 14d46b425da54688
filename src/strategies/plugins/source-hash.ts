import { readFileSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { sha256 } from '../../support/hash.js'

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"\n]*)['"]/g
const ENDINGS = ['', '.ts', '.mts', '.tsx', '.js', '.mjs', '.cjs', '/index.ts', '/index.js']
const SHELL_WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\])+/g
/** Other files on a command line may be ones that the program writes. */
const SCRIPT = /\.(py|[cm]?[jt]s|rb|sh|pl|php|lua|go|java|kts|exs|r|jl)$/i

export function fileHash(file: string): string {
  return sha256(sourceOf(file))
}

/** Of a module and all that it imports by a relative path: a function's file is often a few lines around the real code. */
export function moduleHash(file: string): string {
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
