// What passes between the main thread and a thread that runs users' code.
import { CallDeferred, CallFailed, type ModelRequest, type ModelRole, RunStopped } from '../../models/model.js'
import type { NamedStrategy } from '../../settings/strategy-settings.js'
import type { RunRecord } from '../../store/records.js'
import { InputError } from '../../support/errors.js'
import type { OpeningOptions } from '../open-strategies.js'
import type { SessionJob } from './run-session.js'

export interface ThreadSetup extends OpeningOptions {
  choices: readonly NamedStrategy[]
  /** The replays that may be under way at once. */
  width: number
}

/** The places in the memory that both threads share, which can be read even while one of them spins. */
export const SHARED = {
  heartbeat: 0,
  loading: 1,
  stopped: 2,
  lastEntered: 3,
  /** From here on, for each strategy, the steps that it has yet to answer. */
  busy: 4,
} as const

export type Task =
  | { name: 'describe' }
  /** `givenUp` has the reason for each strategy that is not to be loaded again, by its place in the list. */
  | { name: 'play'; job: SessionJob; givenUp: ReadonlyMap<number, string> }
  | { name: 'close' }

export interface Question {
  spec: string
  role: ModelRole
  request: ModelRequest
}

/** Either side's request to the other, or its answer to one. */
export type Exchange<Request> = { id: number; request: Request } | { id: number; value?: unknown; error?: object }

export type FromThread = Exchange<Question> | { record: RunRecord } | { child: number; running: boolean }

const KINDS = [CallDeferred, CallFailed, RunStopped, InputError]

/** Requests and their answers over a port. An error keeps its class and fields, which a plain message would lose. */
export class Channel<Sent, Received> {
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: unknown): void }>()
  private lastId = 0

  constructor(
    private readonly post: (message: Exchange<Sent>) => void,
    private readonly serve: (request: Received) => Promise<unknown>,
  ) {}

  ask<T>(request: Sent): Promise<T> {
    return new Promise((resolve, reject) => {
      this.post({ id: ++this.lastId, request })
      this.waiting.set(this.lastId, { resolve, reject })
    })
  }

  receive(message: Exchange<Received>): void {
    const { id } = message
    if ('request' in message) {
      this.serve(message.request).then(
        (value) => this.post({ id, value }),
        (error: Error) =>
          this.post({ id, error: { ...error, name: error.name, message: error.message, stack: error.stack } }),
      )
      return
    }
    const asker = this.waiting.get(id)
    this.waiting.delete(id)
    if (message.error) asker?.reject(revived(message.error as Error))
    else asker?.resolve(message.value)
  }

  abandon(error: Error): void {
    for (const { reject } of this.waiting.values()) reject(error)
    this.waiting.clear()
  }
}

function revived(fields: Error): Error {
  const { prototype } = KINDS.find(({ name }) => name === fields.name) ?? Error
  return Object.setPrototypeOf(Object.assign(new Error(), fields), prototype)
}
