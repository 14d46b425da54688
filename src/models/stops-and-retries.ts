import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../support/errors.js'
import { RunStopped } from './model.js'
import { PassingFault } from './providers/diagnose.js'

const LONGEST_RETRY_AFTER_MS = 60_000

/** Remembers the first reason to stop, so that every later call fails with the same one. */
export class StopSwitch {
  /** Only an interruption aborts calls in flight. After any other stop they finish, since they are paid for. */
  readonly interruption: AbortSignal
  readonly #stopped = new AbortController()
  #failure: RunStopped | undefined

  constructor(
    signal?: AbortSignal,
    private readonly onFailure?: (error: unknown) => void,
  ) {
    const interrupted = new AbortController()
    this.interruption = interrupted.signal
    setMaxListeners(0, this.interruption, this.#stopped.signal)
    const interrupt = () => interrupted.abort(this.stop(new RunStopped('interrupted', 'The run was interrupted.')))
    if (signal?.aborted) interrupt()
    else signal?.addEventListener('abort', interrupt, { once: true })
  }

  get reason(): RunStopped | undefined {
    return this.#stopped.signal.reason
  }

  /** Returns the reason that stands, which may be an earlier one. */
  stop(reason: RunStopped): RunStopped {
    this.#stopped.abort(reason)
    return this.reason ?? reason
  }

  /** For a fault of our own, above all a failed write: what is bought from here on could not be kept or counted. */
  fail(error: unknown): RunStopped {
    if (!this.#failure) {
      this.#failure = new RunStopped('failed', messageOf(error), { cause: error })
      this.stop(this.#failure)
      this.onFailure?.(error)
    }
    return this.#failure
  }

  throwIfFailed(): void {
    if (this.#failure) throw this.#failure
  }

  throwIfStopped(): void {
    this.#stopped.signal.throwIfAborted()
  }

  async pause(ms: number): Promise<void> {
    await sleep(ms, undefined, { signal: this.#stopped.signal }).catch(() => this.throwIfStopped())
  }
}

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
