import { readOwnFormat } from './formats/own-format.js'
import { toSession } from './read/to-session.js'
import type { Session } from './session.js'

/**
 * Checks a value in the bothways format and fills in its defaults. `source` names it in errors, and is its id if it
 * has none. Unknown fields are refused.
 */
export function parseSession(value: unknown, source: string): Session {
  const draft = readOwnFormat(value, source)
  return toSession(draft, { id: draft.id ?? source, source, repeatedIds: 'refuse' })
}
