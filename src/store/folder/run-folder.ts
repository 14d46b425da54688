import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../support/errors.js'
import { makeOwnFolder } from '../../support/own-folder.js'
import { writeWholeFile } from '../../support/write-file.js'
import { holdsRun, MANIFEST_FILE, type Manifest } from '../manifest.js'
import { resumedManifest } from './resumed-manifest.js'

const WRITTEN_BY_A_RUN =
  /^(?:(?:summary|sessions|probes|breakdown|differences|usage|judges)\.csv|results\.jsonl|report\.html|texts)$/

/** Makes a folder under runs/ that is named after the time. */
export function newRunFolder(prefix = ''): string {
  const stamp = new Date().toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '')
  for (let attempt = 1; ; attempt++) {
    const dir = join('runs', `${prefix}${stamp}${attempt > 1 ? `-${attempt}` : ''}`)
    if (makeOwnFolder(dir)) return dir
  }
}

/** Throws unless a run may begin in the folder, or go on there. */
export function checkRunFolder(dir: string, resume: boolean | undefined): void {
  if (holdsRun(dir)) {
    if (!resume)
      throw new InputError(`${dir} already holds a run. Add --resume to go on with it, or choose another --out.`)
    return
  }
  const inTheWay = existsSync(dir) && readdirSync(dir).find((name) => WRITTEN_BY_A_RUN.test(name))
  if (inTheWay) throw new InputError(`${join(dir, inTheWay)} would be overwritten. Choose another --out.`)
}

/** Begins a run in the folder, or makes sure that the one there is the same. Returns the manifest that stands. */
export function openRunFolder(dir: string, planned: Manifest, warn?: (message: string) => void): Manifest {
  const manifest = holdsRun(dir) ? resumedManifest(dir, planned, warn) : planned
  makeOwnFolder(dir)
  writeWholeFile(join(dir, MANIFEST_FILE), `${JSON.stringify(manifest, null, 2)}\n`, { flush: true })
  return manifest
}
