import type { Stats } from 'node:fs'
import { readdir, realpath, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { InputError, messageOf } from '../../support/errors.js'

export interface FoundFile {
  file: string
  /** Named by the user, so it must be a session; the files of a folder need not be. */
  isNamed: boolean
}

/** Each file once, in the order of the paths and, within a folder, of the names. */
export async function findFiles(paths: readonly string[]): Promise<FoundFile[]> {
  const files = new Map<string, FoundFile>()
  const folders = new Set<string>()

  async function visit(path: string, stats: Stats, isNamed: boolean): Promise<void> {
    // A pipe has no real path.
    const real = await realpath(path).catch(() => path)
    if (!stats.isDirectory()) {
      const earlier = files.get(real)
      if (earlier) earlier.isNamed ||= isNamed
      else if (isNamed || stats.isFile()) files.set(real, { file: path, isNamed })
      return
    }
    if (folders.has(real)) return
    const names = await readdir(path).catch((error) => refuse(path, error))
    if (!isNamed && names.includes('run.json')) return
    folders.add(real)
    for (const name of names.sort()) {
      const inner = join(path, name)
      // A link to nothing holds no session.
      const innerStats = await stat(inner).catch((error) => (isMissing(error) ? undefined : refuse(inner, error)))
      const isPassedOver = innerStats?.isDirectory() && (name.startsWith('.') || name === 'node_modules')
      if (innerStats && !isPassedOver) await visit(inner, innerStats, false)
    }
  }

  for (const path of paths) await visit(path, await stat(path).catch((error) => refuse(path, error)), true)
  return [...files.values()]
}

function isMissing(error: NodeJS.ErrnoException): boolean {
  return ['ENOENT', 'ENOTDIR', 'ELOOP'].includes(error.code ?? '')
}

function refuse(path: string, error: NodeJS.ErrnoException): never {
  if (isMissing(error)) throw new InputError(`${path}: no such file or folder. Check the path.`)
  throw new InputError(`${path}: cannot be read (${messageOf(error)}). Check its permissions.`)
}
