import { messageOf } from '../../support/errors.js'
import type { ReplyStore } from '../cache/reply-store.js'
import { CallFailed, type Reply, type Spend } from '../model.js'
import { type Completion, type Progress, readCompletion, usageOf, usageSoFar } from '../providers/completion.js'
import { PassingFault } from '../providers/diagnose.js'
import type { Endpoint } from '../providers/endpoint.js'
import { type Call, spendOf } from './call.js'

/** What has been paid for: replies on disk and, for this process alone, failures that asking again would not cure. */
export class Outcomes {
  readonly #inMemory = new Map<string, Reply | CallFailed>()
  #warned = false

  constructor(
    private readonly store: ReplyStore | undefined,
    private readonly onSpend: (spend: Spend) => void,
    private readonly warn: (message: string) => void,
  ) {}

  find(key: string): Reply | CallFailed | undefined {
    return this.#inMemory.get(key) ?? this.store?.read(key)
  }

  fail(key: string, failure: CallFailed): void {
    this.#inMemory.set(key, failure)
  }

  /** Judges a completion, keeps the outcome and reports what it cost. */
  record(endpoint: Endpoint, call: Call, completion: Completion, batched: boolean): Reply | CallFailed {
    let outcome = readCompletion(endpoint.spec, call, completion)
    if (!(outcome instanceof CallFailed)) {
      if (batched) outcome.batched = true
      this.#keep(call.key, outcome)
    } else if (outcome.fault === 'empty' && completion.stop === 'done' && !batched) {
      outcome = new PassingFault('empty', outcome.message)
    } else this.fail(call.key, outcome)
    this.onSpend(spendOf(endpoint, call, usageOf(call, completion), batched))
    return outcome
  }

  /** A stream that began is billed, however it ended. */
  recordBroken(endpoint: Endpoint, call: Call, progress: Progress): void {
    this.onSpend(spendOf(endpoint, call, usageSoFar(call, progress), false))
  }

  #keep(key: string, reply: Reply): void {
    try {
      this.store?.write(key, reply)
    } catch (error) {
      this.#inMemory.set(key, reply)
      if (this.#warned) return
      this.#warned = true
      this.warn(
        `Replies cannot be saved (${messageOf(error)}), so another run will pay for them again. Give --cache-dir a folder that can be written.`,
      )
    }
  }
}

export function replyOrThrow(outcome: Reply | CallFailed): Reply {
  if (outcome instanceof CallFailed) throw outcome
  return outcome
}
