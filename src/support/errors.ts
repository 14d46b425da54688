/** Bad usage or bad input. The message names the file, the place and the cure; the command exits 2. */
export class InputError extends Error {
  override readonly name = 'InputError'
  /** A line break within one of these is the user's own. */
  readonly lines: readonly string[]

  constructor(message: string | readonly string[] = '', options?: ErrorOptions) {
    super([message].flat().join('\n'), options)
    this.lines = [message].flat()
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
