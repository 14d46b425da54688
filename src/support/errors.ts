/** Bad usage or bad input. The message names the file, the place and the cure; the command exits 2. */
export class InputError extends Error {
  override readonly name = 'InputError'
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
