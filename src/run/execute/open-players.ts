import pLimit from 'p-limit'
import { isCommand, isPluginPath } from '../../settings/strategy-settings.js'
import { labelOf } from '../../store/arm.js'
import type { RunRecord } from '../../store/records.js'
import type { Results } from '../../store/run-log.js'
import { failedStrategy, guardStrategy } from '../../strategies/plugins/guard-strategy.js'
import { groupBy } from '../../support/collections.js'
import { isPortable } from '../choose-strategies.js'
import { modelsOf } from '../named-models.js'
import { type CloseFailure, closeStrategies, openingOptions, openStrategy, patienceOf } from '../open-strategies.js'
import type { RunPlan } from '../plan-run.js'
import { PluginPlayers } from './plugin-players.js'
import { runSession, type SessionJob } from './run-session.js'
import type { RunServices } from './session-work.js'

/** The reports on so many rows need the workers' memory, and a next run would hardly notice starting them again. */
const ROWS_WORTH_FREEING_THREADS = 5000

/** Whatever plays a run's sessions: a process for each plugin, and for the rest this thread or the shared workers. */
export interface Players {
  /** How many sessions to hand out at once. */
  concurrency: number
  /** Work that is spread over threads ends soonest with the largest sessions first. */
  isParallel: boolean
  play(session: string, job: SessionJob): Promise<void>
  close(): Promise<void>
}

/** `replaysAtOnce` is for each thread. */
export async function openPlayers(
  plan: RunPlan,
  services: RunServices,
  replaysAtOnce: number,
  results: Results,
): Promise<Players> {
  const { threads } = plan.data
  const { settings } = plan.manifest
  const opening = openingOptions(plan.options)
  const isParallel =
    threads.inUse && modelsOf(settings).length === 0 && plan.strategies.every(({ choice }) => isPortable(choice))
  // A program cannot take this thread down, so it gets a process of ours only to use more cores.
  const inOwnProcess = plan.strategies.flatMap(({ choice, settings: { label } }) =>
    isPortable(choice) && (isPluginPath(choice.use) || (isParallel && isCommand(choice.use))) ? { label, choice } : [],
  )
  const files = [...groupBy(inOwnProcess, ({ choice }) => choice.use).values()]
  // Each process has to load the tokenizer, so the plugins share the cores out.
  const setup = { ...opening, replaysAtOnce, count: isParallel ? Math.ceil(threads.count / files.length) : 1 }
  const plugins = files.map((ofOneFile) => new PluginPlayers(ofOneFile, setup, services))
  const rest = plan.strategies.filter((one) => !inOwnProcess.some(({ label }) => label === one.settings.label))
  const opened = await Promise.all((isParallel ? [] : rest).map(({ choice }) => openStrategy(choice, opening)))
  const strategies = opened.map((one) =>
    one.isForeign ? { ...one, strategy: guardStrategy(one.strategy, { seconds: patienceOf(opening) }) } : one,
  )
  const host = { ...services, strategies, limitReplays: pLimit(replaysAtOnce), limitPrompts: pLimit(2 * replaysAtOnce) }

  // A session's file of texts has one writer at a time. So the plugins' processes and then the other strategies play it
  // one after another, each going on from the log as a resume does.
  async function play(session: string, job: SessionJob): Promise<void> {
    const soFar = (): SessionJob => (plugins.length > 0 ? { ...job, earlier: results.ofSession(session) } : job)
    for (const plugin of plugins) {
      for (const [label, reason] of await plugin.play(soFar)) {
        const failed = settings.strategies.map((one) => ({ settings: one, strategy: failedStrategy(label, reason) }))
        await runSession({ ...soFar(), only: [label], skipsJudges: true }, { ...host, strategies: failed })
      }
      // No session record means that the probe writer failed, so there is nothing more to play.
      if (services.stopped() || !results.sessions.has(session)) return
    }
    if (rest.length === 0 && settings.judges.length === 0) return
    const last = { ...soFar(), only: plugins.length > 0 ? rest.map((one) => one.settings.label) : undefined }
    await (isParallel ? threads.play(last, services.emit, services.signal) : runSession(last, host))
  }

  async function close(): Promise<void> {
    const failures = await Promise.all([closeStrategies(strategies), ...plugins.map((plugin) => plugin.close())])
    for (const record of failures.flat().flatMap((failure) => recordsOf(failure, results))) services.emit(record)
    if (isParallel && results.probes.size >= ROWS_WORTH_FREEING_THREADS) await threads.release()
  }

  return { concurrency: isParallel ? threads.count + 1 : replaysAtOnce, isParallel, play, close }
}

/** Where a strategy's results are void, errors take their place, and that of the verdicts on them. A resume does them again. */
function recordsOf({ label, message: error, voidsResults }: CloseFailure, results: Results): RunRecord[] {
  if (!voidsResults) return [{ type: 'warning', message: `${label} failed to close: ${error}` }]
  return [...results.bySession().values()].flat().flatMap((record): RunRecord | [] => {
    if (record.type === 'verdict') return { ...record, marks: undefined, error }
    if (record.type !== 'probe' && record.type !== 'replay') return []
    const { session, strategy, window, repeat, status } = record
    if (labelOf(record) !== label || status === 'error') return []
    const failed = { session, strategy, window, repeat, status: 'error', error } as const
    return record.type === 'probe' ? { type: 'probe', probe: record.probe, ...failed } : { type: 'replay', ...failed }
  })
}
