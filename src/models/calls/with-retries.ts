import { RunStopped } from '../model.js'
import { PassingFault } from '../providers/diagnose.js'
import type { StopSwitch } from './stop-switch.js'

const LONGEST_RETRY_AFTER_MS = 60_000

/** From about 200 ms up to 30 s. The jitter keeps calls that failed together from returning together. */
export function backOffMs(step: number): number {
  return Math.min(200 * 2 ** step, 30_000) * (0.75 + Math.random() / 4)
}

/** Tries again after each `PassingFault`, and stops the run on a `RunStopped`. */
export async function withRetries<T>(
  attempt: (retry: number) => Promise<T>,
  { retries, stops }: { retries: number; stops: StopSwitch },
): Promise<T> {
  for (let retry = 0; ; retry++) {
    stops.throwIfStopped()
    try {
      return await attempt(retry)
    } catch (error) {
      stops.interruption.throwIfAborted()
      if (error instanceof RunStopped) throw stops.stop(error)
      if (!(error instanceof PassingFault) || retry >= retries) throw error
      await stops.pause(Math.min(error.retryAfterMs ?? backOffMs(retry), LONGEST_RETRY_AFTER_MS))
    }
  }
}
