/** What a run or a baseline records of each session of its data. It holds none of the session's text. */
export interface ListedSession {
  id: string
  /** Of the session with all its probes. */
  hash: string
  probes: number
  /** Of the session without its mined probes. Format version 1 has none. */
  givenHash?: string
  /** The `hash` that format version 1 gave it, where that is another. */
  version1Hash?: string
  /** It says more of its compactions than format version 1 could, so `recorded` has another context. */
  fullerCompactions?: boolean
  /** Its mined probes, which only the session itself opens. */
  sealedProbes?: string
}

export function isVersion1({ givenHash }: ListedSession): boolean {
  return givenHash === undefined
}

/** Whether both are the same data, whatever each had mined from it. */
export function isSameSession(a: ListedSession, b: ListedSession): boolean {
  if (a.hash === b.hash) return true
  if (!isVersion1(a) && !isVersion1(b)) return a.givenHash === b.givenHash
  return (a.version1Hash ?? a.hash) === (b.version1Hash ?? b.hash)
}

/** How two lists of sessions differ, in words. Their order apart, nothing where they are the same data. */
export function changedData(before: readonly ListedSession[], after: readonly ListedSession[]): string | undefined {
  const [was, is] = [new Map(before.map((one) => [one.id, one])), new Map(after.map((one) => [one.id, one]))]
  const differing = before.filter((one) => !isSameSession(one, is.get(one.id) ?? one))
  const changes = [
    differing.length > 0 && named(differing, 'differs', 'differ'),
    named(
      before.filter(({ id }) => !is.has(id)),
      'is gone',
      'are gone',
    ),
    named(
      after.filter(({ id }) => !was.has(id)),
      'is new',
      'are new',
    ),
  ].filter(Boolean)
  if (changes.length === 0) return undefined
  const reread = differing.some(isVersion1)
    ? ' (an unchanged transcript can differ too, where an earlier release misread it)'
    : ''
  return `the data changed: ${changes.join(', and ')}${reread}`
}

const MOST_NAMED = 5

/** As the subject of a sentence, with its verb. */
export function named(sessions: readonly { id: string }[], one: string, several: string): string {
  const ids = sessions.slice(0, MOST_NAMED).map(({ id }) => `"${id}"`)
  if (sessions.length <= 1) return ids.map((id) => `session ${id} ${one}`).join('')
  const more = sessions.length > MOST_NAMED ? [`${sessions.length - MOST_NAMED} more`] : []
  return `sessions ${new Intl.ListFormat('en').format([...ids, ...more])} ${several}`
}
