import { namedSessions } from '../support/wording.js'
import { isSameInVersion1, type RedactedFirstMark, type Version1Marks } from './migrations/sessions.js'

/** What a run or a baseline records of each session of its data. It holds none of the session's text. */
export interface ListedSession extends Version1Marks, RedactedFirstMark {
  id: string
  /** Of the session as it is played: with all its probes, and redacted. */
  hash: string
  probes: number
  /** Of the session without its mined probes, before redaction. */
  givenHash?: string
  /** Its mined probes, which only the session itself opens. */
  sealedProbes?: string
}

/** How two lists of sessions differ, in words. Their order apart, nothing where they are the same data. */
export function changedData(before: readonly ListedSession[], after: readonly ListedSession[]): string | undefined {
  const [was, is] = [new Map(before.map((one) => [one.id, one])), new Map(after.map((one) => [one.id, one]))]
  const differing = before.filter((one) => !isSameSession(one, is.get(one.id) ?? one))
  const gone = before.filter(({ id }) => !is.has(id))
  const added = after.filter(({ id }) => !was.has(id))
  const changes = [
    namedSessions(differing, 'differs', 'differ'),
    namedSessions(gone, 'is gone', 'are gone'),
    namedSessions(added, 'is new', 'are new'),
  ].filter(Boolean)
  if (changes.length === 0) return undefined
  const reread = differing.length > 0 ? ' (an unchanged transcript can differ too, if another release read it)' : ''
  return `the data changed: ${changes.join(', and ')}${reread}`
}

/** Whether both are the same data, whatever each had mined from it. */
function isSameSession(a: ListedSession, b: ListedSession): boolean {
  return a.hash === b.hash || (a.givenHash !== undefined && a.givenHash === b.givenHash) || isSameInVersion1(a, b)
}
