import { resolve, sep } from 'node:path'
import type Picomatch from 'picomatch'
import { requirePackage } from '../../support/require-package.js'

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
