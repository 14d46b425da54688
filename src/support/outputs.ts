// A command replaces only a file that it wrote itself, and that nobody has changed since.
import { createHash } from 'node:crypto'
import { appendFileSync, closeSync, existsSync, openSync, readFileSync, readSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { InputError } from './errors.js'
import { writeWholeFile, writing } from './files.js'

/** In each folder, a line for each file that may be replaced. No mark within a file would show a user's edits. */
export const RECEIPTS = '.bothways-written'

/** The outputs that are quickly made again, so that a command may replace its own. */
type Replaceable = 'sessions' | 'comparison' | 'audit'

/** Call before any work. Throws unless each name is free in the folder, or is an untouched earlier output of this kind. */
export function checkOutputs(dir: string, names: readonly string[], kind?: Replaceable): void {
  const inTheWay = names.map((name) => join(dir, name)).find((file) => !isFree(file) && !(kind && isOurs(file, kind)))
  if (inTheWay) throw new InputError(`${inTheWay} would be overwritten. Move or delete it, or choose another --out.`)
}

export function writeOutput(file: string, text: string, kind: Replaceable): void {
  writeWholeFile(file, text)
  noteOutput(file, kind)
}

/** Lets a later command replace the file, for as long as it stays as it is now. */
export function noteOutput(file: string, kind: Replaceable): void {
  const receipts = join(dirname(file), RECEIPTS)
  writing(receipts, () => isOurs(file, kind) || appendFileSync(receipts, receiptFor(file, kind), { mode: 0o600 }))
}

/** An empty file, as from `mktemp`, has nothing to lose. */
function isFree(file: string): boolean {
  if (!existsSync(file)) return true
  const stats = statSync(file)
  return stats.isFile() && stats.size === 0
}

function isOurs(file: string, kind: Replaceable): boolean {
  const receipts = join(dirname(file), RECEIPTS)
  return (
    existsSync(receipts) && statSync(file).isFile() && readFileSync(receipts, 'utf8').includes(receiptFor(file, kind))
  )
}

function receiptFor(file: string, kind: Replaceable): string {
  // A file of sessions may be too large to read at once.
  const [hash, chunk, descriptor] = [createHash('sha256'), Buffer.allocUnsafe(2 ** 20), openSync(file, 'r')]
  try {
    for (let size = readSync(descriptor, chunk); size > 0; size = readSync(descriptor, chunk))
      hash.update(chunk.subarray(0, size))
  } finally {
    closeSync(descriptor)
  }
  return `${hash.digest('hex')} ${kind} ${basename(file)}\n`
}
