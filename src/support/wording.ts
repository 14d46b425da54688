// Quoting and listing names within a message.

const LONGEST_QUOTE = 60
const MOST_NAMED = 3

export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text)
}

/** "a, b, c and 4 more" */
export function firstFew(names: readonly string[], most = MOST_NAMED): string {
  const more = names.length - most
  return `${names.slice(0, most).join(', ')}${more > 0 ? ` and ${more} more` : ''}`
}

const MOST_SESSIONS_NAMED = 5

/** As the subject of a sentence, with its verb. */
export function namedSessions(sessions: readonly { id: string }[], one: string, several: string): string {
  const ids = sessions.slice(0, MOST_SESSIONS_NAMED).map(({ id }) => `"${id}"`)
  if (sessions.length <= 1) return ids.map((id) => `session ${id} ${one}`).join('')
  const more = sessions.length > MOST_SESSIONS_NAMED ? [`${sessions.length - MOST_SESSIONS_NAMED} more`] : []
  return `sessions ${new Intl.ListFormat('en').format([...ids, ...more])} ${several}`
}
