import { closeSync, constants, cpSync, existsSync, fstatSync, openSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { InputError, messageOf } from '../support/errors.js'
import { checkOutputs, makePrivateFolder, writeWholeFile } from '../support/files.js'
import { JsonLinesAppender, readJsonLines } from '../support/json-lines.js'
import { requirePackage } from '../support/this-package.js'
import { loadRun } from './load-run.js'
import { changesBetween, holdsRun, MANIFEST_FILE, type Manifest, readManifest, resumedManifest } from './manifest.js'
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

/** Joins all the shards of a run in a new folder, which it returns. */
export async function mergeShards(dirs: readonly string[], out?: string): Promise<string> {
  const shards = dirs.map((dir) => {
    const manifest = readManifest(dir)
    if (!manifest.shard)
      throw new InputError(`${dir} is a whole run, not a shard. Report on it alone, or use "compare".`)
    return { dir, manifest, ...manifest.shard }
  })
  const [first] = shards.sort((a, b) => a.index - b.index)
  if (!first) throw new InputError('Name the folders of the shards.')
  for (const [place, { dir, manifest, index, count }] of shards.entries()) {
    const changes = changesBetween(first.manifest, manifest)
    if (count !== first.count) changes.push(`it is one of ${count} shards, not of ${first.count}`)
    if (manifest.scorer !== first.manifest.scorer) changes.push('another release of bothways scored it')
    if (changes.length > 0)
      throw new InputError(`${dir} is not of the same run as ${first.dir}: ${changes.join('; ')}.`)
    const twin = shards[place - 1]
    if (twin?.index === index)
      throw new InputError(`${twin.dir} and ${dir} are both shard ${index}/${count}. Give it once.`)
  }
  if (shards.length < first.count) {
    const missing = shards.findIndex(({ index }, place) => index !== place + 1) + 1 || shards.length + 1
    throw new InputError(`Shard ${missing}/${first.count} is missing. Name the folders of all ${first.count} shards.`)
  }

  if (out) checkRunFolder(out, false)
  const incompleteShards: Manifest['incompleteShards'] = []
  for (const { dir, index, count } of shards) {
    if (!(await loadRun(dir)).complete) incompleteShards.push({ dir, index, count })
  }
  const merged = out ?? newRunFolder()
  openRunFolder(merged, { ...first.manifest, shard: undefined, incompleteShards })
  const log = new JsonLinesAppender(join(merged, LOG_FILE))
  try {
    for (const { dir } of shards) {
      if (existsSync(join(dir, 'texts'))) cpSync(join(dir, 'texts'), join(merged, 'texts'), { recursive: true })
      for await (const record of readJsonLines(join(dir, LOG_FILE))) log.append([record])
    }
  } finally {
    log.close()
  }
  return merged
}
