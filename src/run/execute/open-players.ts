import pLimit from 'p-limit'
import { isCommand, isPluginPath } from '../../settings/strategy-settings.js'
import type { Results } from '../../store/run-log.js'
import { guardStrategy } from '../../strategies/plugins/guard-strategy.js'
import { isPortable } from '../choose-strategies.js'
import { modelsOf } from '../named-models.js'
import { closeStrategies, openingOptions, openStrategy, patienceOf } from '../open-strategies.js'
import type { RunPlan } from '../plan-run.js'
import type { Caller } from './contexts.js'
import { PluginThreads } from './plugin-threads.js'
import { runSession, type SessionJob } from './run-session.js'

/** Whatever plays a run's sessions: this thread, the shared workers, or threads set apart for users' code. */
export interface Players {
  /** How many sessions to hand out at once. */
  concurrency: number
  /** Work that is spread over threads ends soonest with the largest sessions first. */
  isParallel: boolean
  play(session: string, job: SessionJob): Promise<void>
  close(): Promise<void>
}

/** `width` is the number of replays that one thread may have under way. */
export async function openPlayers(plan: RunPlan, caller: Caller, width: number, results: Results): Promise<Players> {
  const { threads } = plan.data
  const choices = plan.strategies.map(({ choice }) => choice)
  const opening = openingOptions(plan.options)
  if (choices.every(isPortable)) {
    const isParallel = threads.inUse && modelsOf(plan.manifest.settings).length === 0
    if (choices.some(({ use }) => isPluginPath(use) || (isParallel && isCommand(use)))) {
      const count = isParallel ? threads.count : 1
      const apart = new PluginThreads(
        { choices, width, ...opening },
        count,
        caller,
        (id) => results.bySession().get(id) ?? [],
      )
      return {
        concurrency: count * width,
        isParallel,
        play: (id, job) => apart.play(id, job),
        close: () => apart.close(),
      }
    }
    if (isParallel) {
      const play: Players['play'] = (_id, job) => threads.play(job, caller.emit, caller.signal)
      return { concurrency: threads.count + 1, isParallel, play, close: async () => {} }
    }
  }

  const watch = { seconds: patienceOf(opening) }
  const opened = await Promise.all(choices.map((choice) => openStrategy(choice, opening)))
  const strategies = opened.map((one) =>
    one.isForeign ? { ...one, strategy: guardStrategy(one.strategy, watch) } : one,
  )
  const host = { ...caller, strategies, limitReplays: pLimit(width), limitPrompts: pLimit(2 * width) }
  return {
    concurrency: width,
    isParallel: false,
    play: (_id, job) => runSession(job, host),
    close: () => closeStrategies(strategies, (message) => caller.emit({ type: 'warning', message })),
  }
}
