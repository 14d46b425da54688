import type { PlainMessage } from '../turns/to-turns.js'

export type ModelRole = 'summarizer' | 'reader' | 'judge' | 'probe-writer'

export interface ModelRequest {
  system: string
  text: string
  /** A conversation to send in place of `text`, which is then only its rendering. */
  messages?: readonly PlainMessage[]
  /** The allowance for the reply itself. Room for thinking is added to it. */
  maxTokens: number
  /** Our own count of `system` and `text`. */
  promptTokens: number
  repeat: number
}

/** The service's own counts. No token is in two of them. */
export interface Usage {
  input: number
  cacheRead: number
  cacheWrite: number
  output: number
}

export interface Reply {
  /** Without reasoning, trimmed, and never empty. */
  text: string
  /** The service's counts, or ours where it gave none. */
  usage: Usage
  /** It ran into `max_tokens`. */
  cut?: boolean
  /** It came from a batch, at half price. */
  batched?: boolean
}

/** Asks one model in one role. Rejects with a `CallFailed`, a `CallDeferred` or a `RunStopped`. */
export type Ask = (request: ModelRequest) => Promise<Reply>

export type Fault = 'service' | 'empty' | 'refusal' | 'overflow' | 'truncated' | 'cache-miss'

/** One call gave no usable reply. The run goes on. */
export class CallFailed extends Error {
  override readonly name = 'CallFailed'

  constructor(
    readonly fault: Fault,
    message: string,
  ) {
    super(message)
  }
}

/** The call waits for a batch. Its reply will be in the cache on the next pass. */
export class CallDeferred extends Error {
  override readonly name = 'CallDeferred'
}

/** No further call is worth making. The message says why, and what to do. */
export class RunStopped extends Error {
  override readonly name = 'RunStopped'

  constructor(
    readonly reason: 'bad-setup' | 'spend-limit' | 'max-cost' | 'interrupted' | 'failed',
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options)
  }
}

/** Calls that were really sent, or that an estimate would send. */
export interface Spend {
  role: ModelRole
  model: string
  calls: number
  usage: Usage
  /** Unknown where the model has no price. */
  usd?: number
  batched?: boolean
}
