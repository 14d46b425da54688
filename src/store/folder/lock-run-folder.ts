import { closeSync, fstatSync, openSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { InputError, messageOf } from '../../support/errors.js'
import { makeOwnFolder } from '../../support/own-folder.js'
import { requirePackage } from '../../support/require-package.js'

/**
 * Keeps other runs out of the folder until the returned function is called. The operating system holds the lock, so
 * it lasts however busy the process is, and ends the moment that the process dies.
 */
export function lockRunFolder(dir: string, warn?: (message: string) => void): () => void {
  makeOwnFolder(dir)
  const path = join(dir, '.bothways-lock')
  const file = openSync(path, 'a')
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
