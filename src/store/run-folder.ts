import { closeSync, constants, fstatSync, openSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { InputError, messageOf } from '../support/errors.js'
import { makePrivateFolder, writeWholeFile } from '../support/files.js'
import { checkOutputs } from '../support/outputs.js'
import { requirePackage } from '../support/this-package.js'
import { holdsRun, MANIFEST_FILE, type Manifest } from './manifest.js'
import { resumedManifest } from './resumed-manifest.js'
import { LOG_FILE } from './run-log.js'
import { TEXTS_FOLDER } from './texts.js'

const TABLES = ['summary', 'sessions', 'probes', 'breakdown', 'differences', 'sweep', 'usage', 'judges']
const WRITTEN_BY_A_RUN = [...TABLES.map((name) => `${name}.csv`), 'report.html', LOG_FILE, TEXTS_FOLDER]

/** Makes a folder under runs/ that is named after the time. */
export function newRunFolder(prefix = ''): string {
  const stamp = new Date().toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '')
  for (let attempt = 1; ; attempt++) {
    const dir = join('runs', `${prefix}${stamp}${attempt > 1 ? `-${attempt}` : ''}`)
    if (makePrivateFolder(dir)) return dir
  }
}

/** Throws unless a run may begin in the folder, or go on there. */
export function checkRunFolder(dir: string, resume: boolean | undefined): void {
  if (!holdsRun(dir)) checkOutputs(dir, WRITTEN_BY_A_RUN)
  else if (!resume)
    throw new InputError(`${dir} already holds a run. Add --resume to go on with it, or choose another --out.`)
}

/** Begins a run in the folder, or makes sure that the one there is the same. Returns the manifest that stands. */
export function openRunFolder(dir: string, planned: Manifest, warn?: (message: string) => void): Manifest {
  const manifest = holdsRun(dir) ? resumedManifest(dir, planned, warn) : planned
  makePrivateFolder(dir)
  writeWholeFile(join(dir, MANIFEST_FILE), `${JSON.stringify(manifest, null, 2)}\n`, { flush: true })
  return manifest
}

/**
 * Keeps other runs out of the folder until the returned function is called. The operating system holds the lock, so
 * it lasts however busy the process is, and ends the moment that the process dies.
 */
export function lockRunFolder(dir: string, warn?: (message: string) => void): () => void {
  makePrivateFolder(dir)
  const path = join(dir, '.bothways-lock')
  // Windows locks no file that is open only for appending.
  const file = openSync(path, constants.O_RDWR | constants.O_CREAT, 0o600)
  // A file without a name was removed just now by its last holder, and locking it keeps nobody out.
  if (!tryLock(file, warn) || fstatSync(file).nlink === 0) {
    closeSync(file)
    throw new InputError(`${dir} is in use by another process. Wait for it or stop it, or choose another --out.`)
  }
  return () => {
    rmSync(path, { force: true })
    closeSync(file)
  }
}

/** Some network file systems have no locks, and the package has no binary for Alpine. Neither should bar a run. */
function tryLock(file: number, warn?: (message: string) => void): boolean {
  try {
    // Pinned, since 1.6.0 crashes Node 20 as it loads.
    const locks: { tryLock(file: number): boolean } = requirePackage('fs-native-extensions')
    return locks.tryLock(file)
  } catch (error) {
    // Windows has this word for a lock that is held.
    if ((error as NodeJS.ErrnoException).code === 'EBUSY') return false
    warn?.(`The run's folder cannot be locked here (${messageOf(error).split('\n')[0]}). Start no second run in it.`)
    return true
  }
}
