import { isDeepStrictEqual } from 'node:util'
import { PROVIDERS } from '../models/providers/endpoint.js'
import { changedSettings } from '../settings/settings.js'
import { InputError } from '../support/errors.js'
import { changesBetween, type Manifest, MIXED_SCORERS, readManifest, scoredAlike, serverHash } from './manifest.js'
import { resumedSettings } from './migrations/runs.js'

/** The manifest of the run in `dir`, with the prices now given. Throws if anything that shapes a result has changed. */
export function resumedManifest(dir: string, given: Manifest, warn?: (message: string) => void): Manifest {
  const stored = readManifest(dir)
  const planned = { ...given, settings: resumedSettings(stored, given.settings) }
  // A gate adds repeats for as long as its verdict is open.
  const { repeats } = (given.compactedOnly && given.settings.repeats > stored.settings.repeats ? given : stored)
    .settings
  stored.settings.repeats = repeats
  const changes = [
    ...changesBetween(withoutPricesIn(planned, stored), withoutPricesIn(planned, planned)),
    ...changedSettings({ shard: stored.shard }, { shard: planned.shard }),
  ]
  if (changes.length > 0) {
    throw new InputError(
      `${dir} cannot be resumed: ${changes.join('; ')}. Give the same flags and data as before, or choose another --out.`,
    )
  }
  for (const [spec, server] of Object.entries(stored.servers ?? {})) {
    if (server === planned.servers?.[spec]) continue
    // As in a new terminal, where the sessions of a local run would leave the machine.
    if (Object.values(PROVIDERS).some(({ baseUrl }) => serverHash(baseUrl) === planned.servers?.[spec]))
      throw new InputError(
        `${dir} cannot be resumed: ${spec} was on your own server, and would now go to its vendor. Set its base URL again.`,
      )
    warn?.(
      `${spec} is on another server than when the run began. Unless both serve the same model, the results mix two: check its base URL.`,
    )
  }
  const repriced = !isDeepStrictEqual(stored.settings.models, planned.settings.models)
  const { settings, agentPrice } = repriced ? planned : stored
  return {
    ...stored,
    scorer: scoredAlike(stored, planned) ? stored.scorer : MIXED_SCORERS,
    // What is sent to a model is the caller's, whatever the file holds beside its hash.
    prompt: planned.prompt,
    settings,
    agentPrice,
    skipped: planned.skipped,
    sharedHistory: planned.sharedHistory,
    incompleteShards: undefined,
  }
}

/** Leaves out the prices of the models that `planned` prices, so that only dropping one counts as a change. */
function withoutPricesIn(planned: Manifest, manifest: Manifest): Manifest {
  const models = Object.entries(manifest.settings.models).flatMap(([spec, all]) => {
    const { price: _price, ...rest } = all
    const kept = planned.settings.models[spec]?.price ? rest : all
    return Object.keys(kept).length > 0 ? [[spec, kept] as const] : []
  })
  return { ...manifest, settings: { ...manifest.settings, models: Object.fromEntries(models) } }
}
