// What a worker thread can be asked to do.

import pLimit from 'p-limit'
import type { FoundSecrets } from '../../privacy/known-secrets.js'
import { scanSession } from '../../privacy/redact.js'
import { type Mined, type Moments, mineAt } from '../../probes/mine/mine-at.js'
import type { Session } from '../../sessions/session.js'
import { asChosen } from '../../settings/strategy-settings.js'
import type { RunRecord } from '../../store/records.js'
import { loadTokenizer, rememberCounts, type TokenizerOptions } from '../../text/tokenizer.js'
import { closeStrategies, openStrategy } from '../open-strategies.js'
import { runSession, type SessionJob } from './run-session.js'

export interface MiningJob extends TokenizerOptions {
  session: Session
  seed: number
  moments?: readonly Moments[]
}

const MOST_RECORDS_HELD = 100

export async function start(): Promise<void> {
  await loadTokenizer()
}

/** The first mining of a session also scans it for secrets, which spares the main thread that. */
export async function mine({
  session,
  moments,
  seed,
  ...tokenizer
}: MiningJob): Promise<Mined & { findings?: FoundSecrets }> {
  const mined = mineAt(session, moments, { seed, countTokens: rememberCounts(await loadTokenizer(tokenizer)) })
  return moments ? mined : { ...mined, findings: scanSession(session) }
}

/** Returns what failed, as plain data: a thrown error would lose its name and code on the way. */
export async function play({
  job,
  port,
}: {
  job: SessionJob
  port: { postMessage(recordsAsJson: string): void }
}): Promise<Error | undefined> {
  let failure: Error | undefined
  const fail = (error: unknown): void => {
    const { name, message, stack, code, syscall } = error as NodeJS.ErrnoException
    failure ??= { name, message, stack, ...{ code, syscall } }
  }
  const own = job.settings.strategies.filter(({ label }) => job.only?.includes(label) ?? true)
  const strategies = await Promise.all(own.map((one) => openStrategy(asChosen(one))))
  // One message of JSON costs a fraction of what cloning each record does.
  const unsent: RunRecord[] = []
  const send = (): void => port.postMessage(JSON.stringify(unsent.splice(0)))
  await runSession(job, {
    strategies,
    emit(record) {
      if (unsent.push(record) >= MOST_RECORDS_HELD || record.type !== 'probe') send()
    },
    ask: (spec) => () => Promise.reject(new Error(`${spec} cannot be called from a worker.`)),
    stopped: () => failure !== undefined,
    fail,
    limitReplays: pLimit(1),
    limitPrompts: pLimit(1),
  }).catch(fail)
  send()
  await closeStrategies(strategies)
  return failure
}
