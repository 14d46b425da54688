import { InputError } from '../../support/errors.js'
import { UniqueIds } from '../check-session.js'
import { parseWith } from '../parse-with.js'
import { NEEDED } from '../session.js'
import { fieldOf, intendedField, sessionSchema, versionSchema } from '../session-schema.js'
import { firstFew, quote } from '../wording.js'
import type { Draft, ImportContext } from './format.js'

// Building the schema costs more than parsing a short session, so one serves all and this set is cleared for each.
const unknownFields = new Set<string>()
const schema = sessionSchema((name) => unknownFields.add(name))

/** No other format has these fields, so their owner is ours whatever its messages look like. */
export function isMarkedAsOurs(value: unknown): boolean {
  const has = (name: string): boolean => fieldOf(value, name) !== undefined
  if (has('probes') || has('compactions') || has('trims') || (has('version') && has('messages'))) return true
  const messages = fieldOf(value, 'messages')
  if (!Array.isArray(messages)) return false
  // An importer of chat messages would pass over a misspelt `probes` in silence.
  const hasSlip = Object.keys(Object(value)).some((name) => intendedField(name, ['probes', 'compactions']))
  return hasSlip || messages.some(hasFieldOfOurs)
}

function hasFieldOfOurs(message: unknown): boolean {
  const calls = fieldOf(message, 'toolCalls')
  const hasOurCall = [calls].flat().some((call) => (fieldOf(call, 'args') ?? fieldOf(call, 'result')) !== undefined)
  return hasOurCall || (fieldOf(message, 'at') ?? fieldOf(message, 'speaker')) !== undefined
}

/** Reads our own format. Without `warn`, an unknown field is refused, so that it is never lost silently. */
export function readOwnFormat(value: unknown, source: string, warn?: ImportContext['warn']): Draft {
  parseWith(versionSchema, { version: fieldOf(value, 'version') }, source)
  unknownFields.clear()
  const { id, system, messages, compactions, trims, probes = [] } = parseWith(schema, value, source)
  if (unknownFields.size > 0) {
    const names = firstFew([...unknownFields].map(quote))
    if (!warn) throw new InputError(`${source}: the session format has no field ${names}. Rename or remove it.`)
    warn(`left out fields that the session format does not have: ${names}`)
  }
  const probeIds = new UniqueIds(probes.map((probe) => probe.id))
  return {
    id,
    system,
    messages,
    compactions,
    trims,
    probes: probes.map((probe, index) => ({
      ...probe,
      id: probe.id ?? probeIds.fresh(`p${index + 1}`),
      kind: probe.kind?.toLowerCase() === NEEDED ? NEEDED : (probe.kind ?? 'fact'),
      evidence: probe.evidence ?? [],
    })),
  }
}
