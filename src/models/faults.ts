import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../support/errors.js'
import { CallFailed, RunStopped } from './model.js'
import { type Endpoint, withoutSecrets } from './providers/endpoint.js'

const LONGEST_DETAIL = 300
const SPEND_LIMIT =
  /spend_limit_reached|insufficient_quota|billing_error|credit balance|specified API usage limits|key limit exceeded/i
const OVERFLOW =
  /prompt is too long|context[ _](length|size|window|limit)|maximum (model|prompt) length|request_too_large/i
const REJECTED = /invalid_request_error|request_too_large/
const UNKNOWN_MODEL = /model_not_found|not_found_error|invalid model|not a valid model/i
const BAD_KEY = /authentication_error|permission_error|invalid_api_key/
const MODERATED = /moderat|flagged|guardrail|content[ _](filter|policy)|prompt injection/i

/** What the errors of both SDKs have in common. */
export interface ServiceError {
  status?: number
  headers?: Headers
  /** The body of the response. */
  error?: unknown
}

/** A failure that another attempt may cure. */
export class PassingFault extends CallFailed {
  constructor(
    fault: 'service' | 'empty',
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(fault, message)
  }
}

/**
 * Says what an SDK's error means for the call and for the run. The error itself is dropped: it may hold the key.
 * `keyWorks`: the model has answered this process before.
 */
export function diagnose(error: unknown, endpoint: Endpoint, keyWorks = false): CallFailed | RunStopped {
  if (error instanceof CallFailed || error instanceof RunStopped) return error
  const { spec, baseUrl, keyEnv } = endpoint
  const { headers, error: body, status = statusWithin(body) } = (error ?? {}) as ServiceError
  const said = `${messageOf(error)} ${JSON.stringify(body) ?? ''}`
  const detail = withoutSecrets(withRootCause(error), endpoint).replace(/\s+/g, ' ').slice(0, LONGEST_DETAIL)
  const message = `${spec} at ${baseUrl}: ${detail}`

  // A server in trouble may say anything, such as that it has no room for the context just now.
  if (status && status >= 500) return new PassingFault('service', message, retryAfterMs(headers))
  // Before the other signs, which the flagged words that it quotes might match.
  if (status === 403 && MODERATED.test(said))
    return new CallFailed('refusal', `${spec} refused the prompt (${detail}).`)
  // A gateway sets money aside for the calls in flight, and has it again when they end.
  if (status === 402 && headers?.has('retry-after')) return new PassingFault('service', message, retryAfterMs(headers))
  if (status === 402 || SPEND_LIMIT.test(said)) {
    const cure = 'Raise the limit or add credit, then continue with --resume.'
    return new RunStopped('spend-limit', `${spec}: the account has reached its spend limit (${detail}). ${cure}`)
  }
  if (status === 401 || (status === 403 && !keyWorks) || ((!status || status === 403) && BAD_KEY.test(said))) {
    const problem = endpoint.key ? `refused the key (${detail}). Check` : `wants a key (${detail}). Set`
    const variable = keyEnv ?? "this model's apiKeyEnv in the config to the variable that holds it"
    return new RunStopped('bad-setup', `${spec}: ${baseUrl} ${problem} ${variable}.`)
  }
  if (status === 404 || ((!status || status === 400) && UNKNOWN_MODEL.test(said))) {
    const cure = "Check the model's name and the base URL."
    return new RunStopped('bad-setup', `${spec}: ${baseUrl} does not know this model (${detail}). ${cure}`)
  }
  // An error in a batch or a stream has no status, only the type that goes with one.
  const rejected = status ? status === 400 || status === 422 : REJECTED.test(said)
  if (status === 413 || (rejected && OVERFLOW.test(said))) {
    return new CallFailed('overflow', `${spec}: the prompt is past the model's context (${detail}).`)
  }
  if (status === 400 && /content_filter|content_policy|invalid_prompt/.test(said)) {
    return new CallFailed('refusal', `${spec} refused the prompt (${detail}).`)
  }
  const passing = !status || [408, 409, 429].includes(status)
  return passing ? new PassingFault('service', message, retryAfterMs(headers)) : new CallFailed('service', message)
}

/** An error within a stream has no status of its own, but gateways give one as its code. */
function statusWithin(body: unknown): number | undefined {
  const code = (body as { code?: unknown } | undefined)?.code
  return typeof code === 'number' && code >= 400 && code < 600 ? code : undefined
}

// The SDKs say only "Connection error."; whether it was the port, the name or the certificate lies deeper.
function withRootCause(error: unknown): string {
  let root = error
  while (root instanceof Error && root.cause) root = root.cause
  if (root instanceof AggregateError) root = root.errors[0]
  return root === error ? messageOf(error) : `${messageOf(error)} (${messageOf(root)})`
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after')
  if (!value) return undefined
  const ms = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000
  return Number.isNaN(ms) ? undefined : Math.max(0, ms)
}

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
