import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

/** Loads a CommonJS package when it is needed. An `import` would load it at the start, and first scan it for its exports. */
export const requirePackage = createRequire(import.meta.url)

/** A file that ships with bothways, wherever the bundler has put the code that asks. */
export function packagePath(path: string): string {
  return join(dirname(requirePackage.resolve('bothways/package.json')), path)
}
