import { randomBytes } from 'node:crypto'
import { setMaxListeners } from 'node:events'
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pMap from 'p-map'
import type { WaitingRequest } from '../../models/answer-folder.js'
import type { RunStopped } from '../../models/model.js'
import { type ModelsOptions, openModels } from '../../models/open-models.js'
import { costOf } from '../../models/prices.js'
import { applyPrices } from '../../store/costs.js'
import { type Run, toRun } from '../../store/load-run.js'
import { isInShard } from '../../store/manifest.js'
import type { RunRecord } from '../../store/records.js'
import { LOG_FILE, RunLog } from '../../store/run-log.js'
import { checkTexts } from '../../store/texts.js'
import { sum } from '../../support/collections.js'
import { WriteFailed, writing } from '../../support/files.js'
import { modelsOf, modelsOptions } from '../named-models.js'
import type { RunPlan } from '../plan-run.js'
import { openPlayers, type Players } from './open-players.js'
import { tryJudges } from './run-judges.js'
import type { RunServices } from './session-work.js'

const BLOCK = 4096

/** Disk space that a run holds back, so that on a full disk the calls in flight can still be kept and counted. */
class SpareRoom {
  private readonly file: string

  constructor(dir: string) {
    this.file = join(dir, '.bothways-spare')
  }

  hold(calls: number): void {
    // Zeros would take no room on a disk that compresses.
    writing(this.file, () => writeFileSync(this.file, randomBytes((calls + 2) * BLOCK)))
  }

  free(): void {
    rmSync(this.file, { force: true })
  }
}

export interface FinishedRun extends Run {
  /** Why it ended early, if it did. */
  stopped?: Pick<RunStopped, 'reason' | 'message'>
  /** Its requests to `files:` models that have no usable reply yet. */
  waiting?: WaitingRequest[]
}

type Estimating = Pick<ModelsOptions, 'estimate' | 'estimated'>

/** Does whatever the run in `dir` still lacks. An estimate calls nothing, and logs what it would have spent. */
export async function executePlan(plan: RunPlan, dir: string, estimating?: Estimating): Promise<FinishedRun> {
  const { options, manifest, data } = plan
  const { settings, prompt, arms, compactedOnly } = manifest
  const everyJob = {
    dir,
    settings,
    prompt,
    arms,
    compactedOnly,
    skipsFateJudges: plan.skipsFateJudges,
    recordedSummaries: plan.recordedSummaries,
  }
  const log = await RunLog.open(dir)
  const { results } = log
  applyPrices(results, settings)

  const ownSessions = manifest.sessions.filter((_, index) => isInShard(index, manifest.shard))
  const total = sum(ownSessions.map(({ probes }) => probes + 1)) * arms.length * settings.repeats
  const callOptions = modelsOptions(options)
  const spare = new SpareRoom(dir)
  const failed = new AbortController()
  const signal = AbortSignal.any([failed.signal, ...(options.signal ? [options.signal] : [])])
  setMaxListeners(0, signal)
  const models = openModels({
    ...callOptions,
    ...estimating,
    runDir: estimating ? options.out : dir,
    alreadySpent: sum(results.spend.map(({ usd }) => usd ?? 0)),
    onSpend: (spend) => emit({ type: 'spend', ...spend }),
    warn: (message) => emit({ type: 'warning', message }),
    onFailure(error) {
      failed.abort(error)
      spare.free()
    },
  })

  // The one writer. Every record comes through here, whichever thread made it.
  function emit(record: RunRecord): void {
    if (record.type === 'warning' && results.warnings.has(record.message)) return
    // What room is left after a failure is for the spend. A resume makes the rest again, from the kept replies.
    const hadFailed = failed.signal.aborted
    if (hadFailed && record.type !== 'spend') return
    try {
      log.append(record)
      if (record.type === 'warning') options.onWarning?.(record.message)
      else options.onProgress?.(Math.min(total, results.probes.size + results.replays.size), total)
    } catch (error) {
      models.fail(error)
      if (!hadFailed && error instanceof WriteFailed) emit(record)
    }
  }

  const callsModels = modelsOf(settings).length > 0
  // Without a model nothing waits, so working on several things at once in one thread would only take memory.
  const replaysAtOnce = callsModels && !estimating ? callOptions.concurrency : 1
  const services: RunServices = {
    emit,
    // Each reply gets its price, whether it was sent for or came from the cache.
    ask: (spec, role) => async (request) => {
      const reply = await models.ask(spec, role)(request)
      const { usage, cut, batched } = reply
      const usd = costOf(spec, options.models?.[spec], usage, batched)
      return { ...reply, charge: { calls: 1, usage, usd, batched, cut: cut ? 1 : 0 } }
    },
    stopped: () => models.stopped() !== undefined,
    fail: models.fail,
    signal,
  }

  let players: Players | undefined
  try {
    // New texts would take the lines of lost ones, and old rows would then quote them.
    if (!estimating) for (const [session, records] of results.bySession()) await checkTexts(dir, session, records)
    players = await openPlayers(plan, services, replaysAtOnce, results)
    const { play, isParallel, concurrency } = players
    if (callsModels && !estimating) spare.hold(Math.min(callOptions.concurrency, total))
    for (const message of data.warnings) if (!results.warnings.has(message)) log.append({ type: 'warning', message })
    do {
      await tryJudges(services, settings, results.triedJudges)
      await pMap(
        isParallel ? data.sessions.largestFirst() : data.sessions.entries,
        async ({ id, json }) => {
          if (services.stopped()) return
          const job = { ...everyJob, json: json(), earlier: results.ofSession(id) }
          await play(id, job).catch(models.fail)
        },
        { concurrency },
      )
    } while (await models.runBatches())
  } catch (error) {
    models.fail(error)
  }
  await players?.close()
  await models.idle()
  spare.free()
  try {
    log.flush()
  } catch (error) {
    models.fail(error)
  }
  log.close()
  failed.signal.throwIfAborted()
  const waiting = models.finish()

  const run = toRun(dir, manifest, results)
  if (run.complete) models.discardPrivateReplies()
  const stop = run.complete ? undefined : models.stopped()
  return { ...run, waiting, stopped: stop && { reason: stop.reason, message: stop.message } }
}

/** Plays a plan in silence, in a folder that is then deleted. It goes on from the log in `resumed`, if that is given. */
export async function rehearse(plan: RunPlan, estimating?: Estimating, resumed?: string): Promise<FinishedRun> {
  const dir = mkdtempSync(join(tmpdir(), 'bothways-'))
  const options = { ...plan.options, cacheOnly: false, maxCost: undefined, onWarning: undefined }
  try {
    if (resumed) cpSync(join(resumed, LOG_FILE), join(dir, LOG_FILE))
    return await executePlan({ ...plan, options }, dir, estimating)
  } finally {
    rmSync(dir, { recursive: true, force: true })
  }
}
