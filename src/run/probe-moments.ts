import { pMapIterable } from 'p-map'
import { SUMMARY_TOKENS } from '../core/summarise-turns.js'
import { withoutSecrets } from '../privacy/redact.js'
import type { Moments } from '../probes/mine/mine-at.js'
import { sealProbes } from '../probes/sealed-probes.js'
import type { Session } from '../sessions/session.js'
import { budgetOf } from '../store/arm.js'
import type { ListedSession } from '../store/listed-sessions.js'
import type { ReplayRecord } from '../store/records.js'
import { ROLLING_DEFAULTS } from '../strategies/built-in/rolling-summary.js'
import { groupBy } from '../support/collections.js'
import { relisted } from './add-probes.js'
import type { RunPlan } from './plan-run.js'
import type { PreparedData } from './prepare-data.js'
import { SessionSpool } from './session-spool.js'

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
  const probe = async (listed: ListedSession, place: number): Promise<{ listed: ListedSession; json: string }> => {
    const json = data.sessions.entries[place]?.json() ?? ''
    const key = data.sealingKeys.get(listed.id)
    const moments = replaysOf.get(listed.id)?.flatMap(momentsOf) ?? []
    if (!key || moments.length === 0) return { listed, json }
    const session: Session = JSON.parse(json)
    const found = await data.threads.mine({ session, moments, seed, tokenizer, encoding })
    const fresh = withoutSecrets(found.probes, data.secrets)
    if (fresh.length === 0) return { listed, json }

    const had = groupBy(session.probes ?? [], ({ origin }) => origin === 'mined')
    const mined = [...new Map([...((beside && had.get(true)) || []), ...fresh].map((one) => [one.id, one])).values()]
    const probes = [...mined, ...(had.get(false) ?? [])]
    return relisted({ ...listed, sealedProbes: sealProbes(mined, key) }, { ...session, probes })
  }

  const probed: PreparedData = { ...data, sessions: new SessionSpool(), listed: [] }
  for await (const { listed, json } of pMapIterable(data.listed, probe, { concurrency: data.threads.count })) {
    probed.sessions.add(listed.id, json)
    probed.listed.push(listed)
  }
  return probed
}
