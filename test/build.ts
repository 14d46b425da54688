import { execFileSync } from 'node:child_process'
import { join } from 'node:path'

/** Tests start the built command, and workers and report pages always come from dist/. */
export function setup() {
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], { cwd: join(import.meta.dirname, '..') })
}
