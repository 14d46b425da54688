import { randomUUID } from 'node:crypto'
import { realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { messageOf } from './errors.js'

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
export function writeWholeFile(path: string, text: string, { flush = false } = {}): void {
  writing(path, () => {
    const old = statSync(path, { throwIfNoEntry: false })
    // A pipe or a device must not be replaced.
    if (old && !old.isFile()) return writeFileSync(path, text)
    const target = old ? realpathSync(path) : path
    const draft = `${target}.${randomUUID().slice(0, 8)}`
    try {
      writeFileSync(draft, text, { mode: old?.mode, flush })
      renameSync(draft, target)
    } catch (error) {
      rmSync(draft, { force: true })
      throw error
    }
  })
}
