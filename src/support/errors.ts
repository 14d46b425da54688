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

const LONGEST_MESSAGE = 2000

/** What others' code threw. It may quote a whole request, and is printed and then stored with every probe that it cost. */
export function messageOf(error: unknown): string {
  const message = String(error instanceof Error ? error.message : error)
  if (message.length <= LONGEST_MESSAGE) return message
  // The first half of a secret would no longer be recognized and masked.
  return `${message.slice(0, LONGEST_MESSAGE).replace(/[^\s"']{1,200}$/, '')}…`
}
