import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { RunStopped } from '../model.js'

/** Remembers the first reason to stop, so that every later call fails with the same one. */
export class StopSwitch {
  /** Only an interruption aborts calls in flight. After any other stop they finish, since they are paid for. */
  readonly interruption: AbortSignal
  readonly #stopped = new AbortController()

  constructor(signal?: AbortSignal) {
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

  throwIfStopped(): void {
    this.#stopped.signal.throwIfAborted()
  }

  async pause(ms: number): Promise<void> {
    await sleep(ms, undefined, { signal: this.#stopped.signal }).catch(() => this.throwIfStopped())
  }
}
