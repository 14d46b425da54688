import { isRemote } from '../models/providers/endpoint.js'
import { findSecrets } from '../privacy/secrets.js'
import { InputError } from '../support/errors.js'
import type { CallOptions, DataOptions } from './options.js'
import type { PreparedData } from './prepare-data.js'

const MOST_PLACES_NAMED = 5

/** Warns of what looks like a secret in sessions that are about to go to the given models. */
export async function checkForSecrets(
  { sessions, secrets, warn }: PreparedData,
  specs: readonly string[],
  options: DataOptions & CallOptions,
): Promise<void> {
  if (specs.length === 0 || options.redact || options.cacheOnly || secrets.isEmpty) return
  const places: string[] = []
  for (const session of sessions) {
    for (const { rule, place } of findSecrets(session, secrets)) places.push(`${session.id}, ${place} (${rule})`)
  }
  if (places.length === 0) return

  // A server on this machine gets the warning too, since it may be a proxy.
  const more = places.length > MOST_PLACES_NAMED ? `; and ${places.length - MOST_PLACES_NAMED} more` : ''
  warn(
    `What looks like a secret would go to ${specs.join(' and ')}: ${places.slice(0, MOST_PLACES_NAMED).join('; ')}${more}. Add --redact to blank it out.`,
  )
  const remote = specs.some((spec) => isRemote(spec, options.models?.[spec]))
  if (remote && (await options.confirmSecrets?.()) === false) {
    throw new InputError('Nothing was sent. Run again with --redact.')
  }
}
