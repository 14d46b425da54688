import { CallDeferred, CallFailed, type Fault, RunStopped } from '../../models/model.js'
import { StrategyFailed } from '../../strategies/strategy.js'
import { messageOf } from '../../support/errors.js'

/** What to store of a failure. Nothing where the work is only put off, by a batch or by a stop. */
export function failureOf(error: unknown): { error: string; fault?: Fault } | undefined {
  if (error instanceof CallDeferred || error instanceof RunStopped) return undefined
  if (error instanceof CallFailed) return { error: error.message, fault: error.fault }
  if (error instanceof StrategyFailed) return { error: error.message }
  return { error: `The strategy threw: ${messageOf(error)}` }
}

/** Like `Promise.all`, but a failure waits for the other calls, so that none is paid for after the log has closed. */
export async function allFinished<T extends readonly unknown[] | []>(
  calls: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  await Promise.allSettled(calls)
  return Promise.all(calls)
}
