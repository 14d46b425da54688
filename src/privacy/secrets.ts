import type { Session } from '../sessions/session.js'
import { type Secret, scanText } from './vendor-keys.js'

const MASK = '[REDACTED]'
/** The shortest answer that counts as a piece of a secret, and not as a word that happens to be in one. */
const SHORTEST_PIECE = 8

/** One entry for each secret and each place where it stands. It never holds the secret itself. */
export async function findSecrets(session: Session): Promise<{ rule: string; place: string }[]> {
  const places = placesOf(session)
  const secrets = await scan(places)
  return places.flatMap(({ place, text }) => {
    const found = []
    let rest = text
    for (const secret of secrets) {
      if (!rest.includes(secret.text)) continue
      found.push({ rule: secret.rule, place: mask(place, secrets) })
      rest = mask(rest, [secret])
    }
    return found
  })
}

/** A copy with every occurrence of every secret masked, and without the probes that asked for one. */
export async function redactSecrets(session: Session): Promise<Session> {
  const secrets = await scan(placesOf(session))
  if (secrets.length === 0) return session
  const isSecret = (answer: string): boolean =>
    secrets.some(({ text }) => answer.includes(text) || (answer.length >= SHORTEST_PIECE && text.includes(answer)))
  const probes = session.probes?.filter(({ answers }) => !answers.some(isSecret))
  return maskAll({ ...session, ...(probes && { probes }) }, secrets) as Session
}

interface Place {
  place: string
  text: string
}

function placesOf({ system, messages, compactions = [], probes = [] }: Session): Place[] {
  const at = (place: string, value: unknown): Place => ({ place, text: linesOf(value).join('\n') })
  return [
    at('the system prompt', system),
    ...messages.flatMap(({ id, speaker, content, toolCalls = [] }) => [
      at(`message "${id}"`, [speaker, content]),
      ...toolCalls.flatMap((call) => [
        at(`the arguments of tool call "${call.id}"`, call.args),
        at(`the result of tool call "${call.id}"`, call.result),
      ]),
    ]),
    ...compactions.map(({ after, summary, putBack }) => at(`the summary after "${after}"`, [summary, putBack])),
    ...probes.map(({ id, question, statement, answers, cues, stale }) =>
      at(`probe "${id}"`, [question, statement, answers, cues, stale]),
    ),
  ]
}

/** Each value stays beside its key, by which some secrets are known. */
function linesOf(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  if (typeof value !== 'object' || value === null) return []
  if (Array.isArray(value)) return value.flatMap(linesOf)
  return Object.entries(value).map(([key, inner]) => `${key}: ${linesOf(inner).join('\n')}`)
}

/** One scan for the whole session, since each has a high fixed cost. No rule matches across the divider. */
function scan(places: readonly Place[]): Promise<Secret[]> {
  return scanText(places.map(({ text }) => text).join('\n/@\n'))
}

function mask(text: string, secrets: readonly Secret[]): string {
  return secrets.reduce((masked, secret) => masked.replaceAll(secret.text, MASK), text)
}

function maskAll(value: unknown, secrets: readonly Secret[]): unknown {
  if (typeof value === 'string') return mask(value, secrets)
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map((inner) => maskAll(inner, secrets))
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [mask(key, secrets), maskAll(inner, secrets)]))
}
