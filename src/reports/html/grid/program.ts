import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** The words that start this copy of bothways from any folder. */
export function program(): string[] {
  // A package manager adds its own folders to PATH, but only while its script runs.
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.includes('node_modules'))
  if (folders.some((folder) => folder && existsSync(join(folder, 'bothways')))) return ['bothways']
  const path = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url))
  const isBuilt = import.meta.url.endsWith('.js')
  return isBuilt
    ? ['node', path('../../../cli/main.js')]
    : [path('../../../../node_modules/.bin/tsx'), path('../../../cli/main.ts')]
}
