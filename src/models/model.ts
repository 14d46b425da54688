import { shortHash } from '../support/hash.js'
import type { PlainMessage } from '../turns/to-turns.js'

export type ModelRole = 'summarizer' | 'reader' | 'judge' | 'probe-writer'

export interface ModelRequest {
  system: string
  text: string
  /** A conversation to send in place of `text`, which is then only its rendering. */
  messages?: readonly PlainMessage[]
  /** The allowance for the reply itself. Room for thinking is added to it. */
  maxTokens: number
  /** What an estimate takes the reply to be, where that is not its role's usual length. */
  usualTokens?: number
  /** Our own count of `system` and `text`. */
  promptTokens: number
  repeat: number
  /** Asked again, to tell a `files:` model that its reply could not be read. See `askAndRead`. */
  replyWasUnreadable?: boolean
}

/** Names a request and its repeat, whoever is asked. Recordings and folders of replies hold it, so it must not change. */
export function requestHash({ system, text, messages, maxTokens, repeat }: ModelRequest): string {
  return shortHash(JSON.stringify([system, text, messages, maxTokens, repeat]))
}

/** The service's own counts. No token is in two of them. */
export interface Usage {
  input: number
  cacheRead: number
  cacheWrite: number
  output: number
}

export const NO_USAGE: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 }

export interface Reply {
  /** Without reasoning, trimmed, and never empty. */
  text: string
  /** The service's counts, or ours where it gave none. */
  usage: Usage
  /** It ran into `max_tokens`. */
  cut?: boolean
  /** It came from a batch, at half price. */
  batched?: boolean
  /** It was read from a `files:` folder, and can be written again. */
  isFile?: boolean
}

/** Asks one model in one role. Rejects with a `CallFailed`, a `CallDeferred` or a `RunStopped`. */
export type Ask = (request: ModelRequest) => Promise<Reply>

/** For a reply of a set form. Where `read` makes nothing of one that can be written again, the call waits for that. */
export async function askAndRead<R extends Reply, T>(
  ask: (request: ModelRequest) => Promise<R>,
  request: ModelRequest,
  read: (text: string) => T | undefined,
): Promise<R & { value: T | undefined }> {
  const reply = await ask(request)
  const value = read(reply.text)
  if (value === undefined && reply.isFile) await ask({ ...request, replyWasUnreadable: true })
  return { ...reply, value }
}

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

/** The call waits for a batch or for a file. A later pass will find its reply. */
export class CallDeferred extends Error {
  override readonly name = 'CallDeferred'
}

/** No further call is worth making. The message says why, and what to do. */
export class RunStopped extends Error {
  override readonly name = 'RunStopped'

  constructor(
    readonly reason: 'bad-setup' | 'spend-limit' | 'max-cost' | 'interrupted' | 'failed' | 'waiting',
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
