import type { Session } from '../sessions/session.js'
import { flatten } from './flatten.js'
import { type KnownSecrets, secretsOf } from './known-secrets.js'

/** One entry for each secret and each place where it stands. It never holds the secret itself. */
export function findSecrets(session: Session, known = secretsOf(session)): { rule: string; place: string }[] {
  return placesOf(session).flatMap(([place, data]) => {
    const { text } = flatten(data)
    const rules = new Map(known.find(text).map(({ rule, start, end }) => [text.slice(start, end), rule]))
    return [...rules.values()].map((rule) => ({ rule, place: known.mask(place) }))
  })
}

/** A copy with every occurrence of every secret masked, and without the probes that asked for one. */
export function redactSecrets(session: Session, known: KnownSecrets = secretsOf(session)): Session {
  if (known.isEmpty) return session
  const probes = session.probes?.filter(({ answers }) => !answers.some((answer) => known.reveals(answer)))
  return known.maskAll({ ...session, ...(probes && { probes }) })
}

function placesOf({ system, messages, compactions = [], probes = [] }: Session): [string, unknown][] {
  const at = (place: string, data: unknown): [string, unknown] => [place, data]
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
