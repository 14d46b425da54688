import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { holdsRun, type Manifest, readManifest } from '../store/manifest.js'
import type { BenchOptions } from './options.js'

/** The run that is being gone on with. A gate and a matrix keep several in subfolders, all on the same data. */
export function runToResume({ resume, out }: Pick<BenchOptions, 'resume' | 'out'>): Manifest | undefined {
  if (!resume || !out || !existsSync(out)) return undefined
  const dir = holdsRun(out)
    ? out
    : readdirSync(out)
        .map((name) => join(out, name))
        .find(holdsRun)
  return dir === undefined ? undefined : readManifest(dir)
}
