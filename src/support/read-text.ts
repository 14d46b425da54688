import { readFileSync } from 'node:fs'
import { InputError, messageOf } from './errors.js'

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
