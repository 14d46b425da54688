import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { packagePath } from '../../../support/this-package.js'

/** The words that start this copy of bothways from any folder. */
export function program(): string[] {
  // A package manager adds its own folders to PATH, but only while its script runs.
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.includes('node_modules'))
  if (folders.some((folder) => folder && existsSync(join(folder, 'bothways')))) return ['bothways']
  return ['node', packagePath('dist/cli/main.js')]
}
