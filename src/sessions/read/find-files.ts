import type { Stats } from 'node:fs'
import { readdir, realpath, stat } from 'node:fs/promises'
import { join, resolve, sep } from 'node:path'
import type Picomatch from 'picomatch'
import { InputError, messageOf } from '../../support/errors.js'
import { RECEIPTS } from '../../support/outputs.js'
import { requirePackage } from '../../support/this-package.js'

/** The patterns of `--exclude`. Each is a path, or a glob that matches the end of one. */
export class Exclusions {
  private readonly tests: Map<string, (path: string) => boolean>
  private readonly used = new Set<string>()

  constructor(patterns: readonly string[] = []) {
    this.tests = new Map(patterns.map((pattern) => [pattern, matcherOf(pattern)]))
  }

  has(path: string): boolean {
    const matching = [...this.tests].filter(([, test]) => test(path))
    for (const [pattern] of matching) this.used.add(pattern)
    return matching.length > 0
  }

  get unused(): string[] {
    return [...this.tests.keys()].filter((pattern) => !this.used.has(pattern))
  }
}

function matcherOf(pattern: string): (path: string) => boolean {
  const end = tailOf(pattern)
  const picomatch: typeof Picomatch = requirePackage('picomatch')
  const matches = picomatch(`**/${end}`, { dot: true, nonegate: true })
  return (path) =>
    resolve(path) === resolve(pattern) ||
    // A file's name may hold brackets.
    `/${tailOf(path)}`.endsWith(`/${end}`) ||
    (end !== '' && matches(tailOf(/^\.*[/\\]/.test(pattern) ? resolve(path) : path)))
}

/** Without the start that only says where the path is seen from. */
function tailOf(path: string): string {
  return path.replaceAll(sep, '/').replace(/^(\.{0,2}\/)+|\/+$/g, '')
}

/** Claude Code keeps this log of its own requests beside a session. */
const MODEL_CALLS = 'calls.jsonl.record'

export interface FoundFile {
  file: string
  /** Named by the user, so it must be a session; the files of a folder need not be. */
  isNamed: boolean
  /** Why it cannot be opened, where that is known already. It may then be a folder. */
  error?: InputError
}

/** Each file once, in the order of the paths and, within a folder, of the names. */
export async function findFiles(paths: readonly string[], excluded = new Exclusions()): Promise<FoundFile[]> {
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
    const names = await readdir(path).catch((error) => noteUnreadable(path, error, isNamed))
    if (!names || (!isNamed && names.includes('run.json'))) return
    folders.add(real)
    for (const name of names.sort()) {
      const inner = join(path, name)
      if (excluded.has(inner) || name === MODEL_CALLS || name === RECEIPTS) continue
      const innerStats = await stat(inner).catch((error) => noteUnreadable(inner, error, false))
      const isPassedOver = innerStats?.isDirectory() && (name.startsWith('.') || name === 'node_modules')
      if (innerStats && !isPassedOver) await visit(inner, innerStats, false)
    }
  }

  function noteUnreadable(path: string, cause: NodeJS.ErrnoException, isNamed: boolean): undefined {
    const error = new InputError(
      isMissing(cause)
        ? `${path}: no such file or folder. Check the path.`
        : `${path}: cannot be read (${messageOf(cause)}). Check its permissions.`,
    )
    if (isNamed) throw error
    // A link to nothing holds no session.
    if (!isMissing(cause)) files.set(path, { file: path, isNamed, error })
  }

  for (const path of paths) {
    const stats = !excluded.has(path) && (await stat(path).catch((error) => noteUnreadable(path, error, true)))
    if (stats) await visit(path, stats, true)
  }
  return [...files.values()]
}

function isMissing(error: NodeJS.ErrnoException): boolean {
  return ['ENOENT', 'ENOTDIR', 'ELOOP'].includes(error.code ?? '')
}
