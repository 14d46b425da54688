import { createHash, randomUUID } from 'node:crypto'
import {
  appendFileSync,
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { InputError, messageOf } from './errors.js'

/**
 * Makes a folder that only its owner can open, for what quotes the user's sessions, and says whether it is new. One
 * that exists already is left as it is.
 */
export function makeOwnFolder(path: string): boolean {
  return mkdirSync(path, { recursive: true, mode: 0o700 }) !== undefined
}

/** A baseline is meant to be committed, also where it lies within a folder of results. */
const IGNORE_ALL_BUT_BASELINES = '*\n!*/\n!baseline.json\n'

/** The same, and git passes over what it holds. A folder that has files in it already is the user's own. */
export function makePrivateFolder(path: string): boolean {
  const isNew = makeOwnFolder(path)
  if (readdirSync(path).length === 0) writeFileSync(join(path, '.gitignore'), IGNORE_ALL_BUT_BASELINES)
  return isNew
}

/** A user's text file, without its byte-order mark. `what` names it in an error: "the prompt". */
export function readText(path: string, what: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path))
  } catch (error) {
    throw new InputError(
      `${path}: ${what} cannot be read (${messageOf(error)}). Check the path, and that it is UTF-8 text.`,
    )
  }
}

/** The system's error, with the file's name, which a write to an open file does not give. */
export class WriteFailed extends Error {
  override readonly name = 'WriteFailed'
  readonly code: string | undefined
  readonly syscall: string | undefined

  constructor(
    readonly path: string,
    cause: unknown,
  ) {
    super(`${path} could not be written (${messageOf(cause).replace(/, \w+( '.*)?$/s, '')})`, { cause })
    const { code, syscall } = cause as NodeJS.ErrnoException
    this.code = code
    this.syscall = syscall
  }
}

/** Whether the error says that a path is wrong or forbidden, and not that a disk is full or failing. */
export function isBadPath({ code }: { code?: string }): boolean {
  return !['ENOSPC', 'EDQUOT', 'EFBIG', 'EIO', 'EMFILE', 'ENFILE'].includes(code ?? '')
}

export function writing<T>(path: string, write: () => T): T {
  try {
    return write()
  } catch (error) {
    throw error instanceof WriteFailed ? error : new WriteFailed(path, error)
  }
}

/** Puts the whole text in place, or throws and leaves the file as it was. `flush` also guards against a power cut. */
export function writeWholeFile(path: string, text: string | Iterable<string>, { flush = false } = {}): void {
  const write = (file: string, mode?: number): void => {
    const descriptor = openSync(file, 'w', mode)
    try {
      for (const piece of typeof text === 'string' ? [text] : text) writeFileSync(descriptor, piece)
      if (flush) fsyncSync(descriptor)
    } finally {
      closeSync(descriptor)
    }
  }
  writing(path, () => {
    const old = statSync(path, { throwIfNoEntry: false })
    // A pipe or a device must not be replaced.
    if (old && !old.isFile()) return write(path)
    const target = old ? realpathSync(path) : path
    const draft = `${target}.${randomUUID().slice(0, 8)}`
    try {
      write(draft, old?.mode)
      renameSync(draft, target)
    } catch (error) {
      rmSync(draft, { force: true })
      throw error
    }
  })
}

// A command replaces only a file that it wrote itself, and that nobody has changed since.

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
