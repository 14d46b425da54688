import pLimit from 'p-limit'
import type { RunStopped } from '../../models/model.js'
import { openModels } from '../../models/open-models.js'
import { applyPrices } from '../../store/apply-prices.js'
import { type Run, toRun } from '../../store/load-run.js'
import { isInShard } from '../../store/manifest.js'
import { RunLog } from '../../store/run-log.js'
import { sum } from '../../support/collections.js'
import { modelsOf, modelsOptions } from '../named-models.js'
import type { BenchOptions } from '../options.js'
import type { RunPlan } from '../plan/plan-run.js'
import { charged } from './charges.js'
import type { RunContext } from './contexts.js'
import { tryJudges } from './run-judges.js'
import { runSession } from './run-session.js'

export interface FinishedRun extends Run {
  /** Why it ended early, if it did. */
  stopped?: Pick<RunStopped, 'reason' | 'message'>
}

/** Does whatever the run in `dir` still lacks. An estimate calls nothing, and logs what it would have spent. */
export async function executeRun(
  plan: RunPlan,
  dir: string,
  options: BenchOptions & { estimate?: boolean; estimated?: Set<string>; earlierWarnings?: readonly string[] },
): Promise<FinishedRun> {
  const { manifest, strategies, count } = plan
  const log = await RunLog.open(dir)
  const { results } = log
  applyPrices(results, manifest.settings)
  const note = (message: string): boolean => {
    const isNew = !results.warnings.has(message)
    if (isNew) log.append({ type: 'warning', message })
    return isNew
  }
  const warn = (message: string): void => void (note(message) && options.onWarning?.(message))
  const calling = modelsOptions(options)
  const models = openModels({
    ...calling,
    estimate: options.estimate,
    estimated: options.estimated,
    runDir: options.estimate ? options.out : dir,
    alreadySpent: sum(results.spend.map(({ usd }) => usd ?? 0)),
    onSpend: (spend) => log.append({ type: 'spend', ...spend }),
    warn,
  })

  const ownSessions = manifest.sessions.filter((_, index) => isInShard(index, manifest.shard))
  const total = sum(ownSessions.map(({ probes }) => probes + 1)) * manifest.arms.length * manifest.settings.repeats
  // Without a model nothing waits, so working on several things at once would only take memory.
  const width = modelsOf(manifest.settings).length > 0 && !options.estimate ? calling.concurrency : 1
  const context: RunContext = {
    ...{ dir, manifest, strategies, count, results, warn },
    log(record) {
      log.append(record)
      options.onProgress?.(Math.min(total, results.probes.size + results.replays.size), total)
    },
    ask: (spec, role) => charged(models.ask(spec, role), spec, options.models?.[spec]),
    stopped: () => models.stopped() !== undefined,
    limitReplays: pLimit(width),
    limitPrompts: pLimit(2 * width),
  }

  try {
    for (const message of options.earlierWarnings ?? []) note(message)
    do {
      await tryJudges(context)
      const queue = plan.sessions[Symbol.iterator]()
      const work = async (): Promise<void> => {
        for (let next = queue.next(); !next.done && !context.stopped(); next = queue.next()) {
          await runSession(context, next.value)
        }
      }
      await Promise.all(Array.from({ length: width }, work))
    } while (await models.runBatches())
  } finally {
    log.close()
  }

  const run = toRun(dir, manifest, results)
  if (run.complete) models.discardPrivateReplies()
  const stop = run.complete ? undefined : models.stopped()
  return { ...run, stopped: stop && { reason: stop.reason, message: stop.message } }
}
