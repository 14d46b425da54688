import pMap from 'p-map'
import { SUMMARY_TOKENS } from '../core/summarise-turns.js'
import type { Moments } from '../probes/mine/mine-moments.js'
import { sealProbes } from '../probes/sealed-probes.js'
import type { Probe, Session } from '../sessions/session.js'
import { versionOf } from '../sessions/session-version.js'
import { budgetOf } from '../store/arm.js'
import type { ReplayRecord } from '../store/records.js'
import { ROLLING_DEFAULTS } from '../strategies/built-in/rolling-summary.js'
import { groupBy } from '../support/collections.js'
import { shortHash } from './add-probes.js'
import { SessionSpool } from './load-sessions.js'
import type { RunPlan } from './plan-run.js'
import type { PreparedData } from './prepare-data.js'

/** For a replay that is only to show when compaction fires. */
export function withoutProbes(data: PreparedData): PreparedData {
  const sessions = new SessionSpool()
  for (const session of data.sessions) sessions.add(session.id, JSON.stringify({ ...session, probes: [] }))
  return { ...data, sessions, listed: data.listed.map((one) => ({ ...one, probes: 0 })) }
}

/**
 * The plan's data, with probes mined around the compactions of these replays. They take the place of the usual mined
 * ones, or stand `beside` them. A session that came with its own probes is left as it is.
 */
export async function probeMoments(
  { data, manifest }: RunPlan,
  replays: readonly ReplayRecord[],
  { beside }: { beside: boolean },
): Promise<PreparedData> {
  const { seed, tokenizer, encoding, summaryTokens = SUMMARY_TOKENS } = manifest.settings
  const replaysOf = groupBy(replays, ({ session }) => session)
  const momentsOf = (replay: ReplayRecord): Moments | [] => {
    const [budget, turns] = [budgetOf(replay), replay.totals?.summarizedAt]
    if (budget.kind !== 'window' || !turns?.length) return []
    return { turns, summaryTokens, keptTokens: budget.window * ROLLING_DEFAULTS.keepShare }
  }
  const found = await pMap(
    data.sessions.entries,
    async ({ id, json }): Promise<Probe[]> => {
      const moments = replaysOf.get(id)?.flatMap(momentsOf) ?? []
      if (moments.length === 0 || !data.sealingKeys.has(id)) return []
      return data.threads.mineMoments({ session: JSON.parse(json()), seed, tokenizer, encoding, moments })
    },
    { concurrency: data.threads.count },
  )

  const sessions = new SessionSpool()
  const listed = data.listed.map((one, place) => {
    const [given = '', key, fresh = []] = [
      data.sessions.entries[place]?.json(),
      data.sealingKeys.get(one.id),
      found[place],
    ]
    if (!key || fresh.length === 0) {
      sessions.add(one.id, given)
      return one
    }
    const session: Session = JSON.parse(given)
    const had = groupBy(session.probes ?? [], ({ origin }) => origin === 'mined')
    const mined = [
      ...new Map([...((beside && had.get(true)) || []), ...fresh].map((probe) => [probe.id, probe])).values(),
    ]
    const probed = { ...session, probes: [...mined, ...(had.get(false) ?? [])] }
    const json = JSON.stringify({ ...probed, version: versionOf(probed) })
    sessions.add(one.id, json)
    return {
      ...{ ...one, hash: shortHash(json), probes: probed.probes.length },
      version1Hash: one.version1Hash ?? one.hash,
      sealedProbes: sealProbes(mined, key),
    }
  })
  return { ...data, sessions, listed }
}
