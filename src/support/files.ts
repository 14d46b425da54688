import { randomUUID } from 'node:crypto'
import {
  closeSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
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
