import { memoize } from '../../support/collections.js'
import { isBadPath, WriteFailed } from '../../support/write-file.js'
import type { ReplyStore } from '../cache/reply-store.js'
import { CallFailed, type Reply, type Spend } from '../model.js'
import { type Completion, readCompletion, usageOf } from '../providers/completion.js'
import { PassingFault } from '../providers/diagnose.js'
import type { Endpoint } from '../providers/endpoint.js'
import { type Call, spendOf } from './call.js'
import type { StopSwitch } from './stops-and-retries.js'
import { ThinkingRoom } from './thinking-room.js'

/** Nothing where the call is to be made again, with more room to think. */
export type Outcome = Reply | CallFailed | undefined

/** What has been paid for: replies on disk and, for this process alone, failures that asking again would not cure. */
export class Outcomes {
  readonly thinkingRoom = new ThinkingRoom()
  readonly #inMemory = new Map<string, Reply | CallFailed>()
  readonly #warnOnce = memoize((message: string) => this.warn(message) ?? true)

  constructor(
    private readonly store: ReplyStore | undefined,
    private readonly stops: StopSwitch,
    private readonly onSpend: (spend: Spend) => void,
    private readonly warn: (message: string) => void,
  ) {}

  find(key: string): Reply | CallFailed | undefined {
    return this.#inMemory.get(key) ?? this.store?.read(key)
  }

  fail(key: string, failure: CallFailed): void {
    this.#inMemory.set(key, failure)
  }

  /** Judges a completion, and keeps the outcome. */
  keep(endpoint: Endpoint, call: Call, completion: Completion, batched: boolean): Outcome {
    const outcome = readCompletion(endpoint.spec, call, completion)
    const readWholePrompt = !(outcome instanceof CallFailed) || outcome.fault === 'empty'
    if (readWholePrompt && this.thinkingRoom.wantsMore(endpoint, call, completion)) return undefined
    if (outcome instanceof CallFailed) {
      const mayPass = outcome.fault === 'empty' && completion.stop === 'done' && !batched
      if (mayPass) return new PassingFault('empty', outcome.message)
      this.fail(call.key, outcome)
      return outcome
    }
    if (completion.overran) {
      this.#warnOnce(
        `${endpoint.spec} does not keep to max_tokens. Replies that run on are cut to their limit, and what had arrived counts as spent.`,
      )
    }
    if (batched) outcome.batched = true
    if (!this.#save(call.key, outcome)) this.#inMemory.set(call.key, outcome)
    return outcome
  }

  /** Reports what a completion cost, usable or not. */
  charge(endpoint: Endpoint, call: Call, completion: Completion, batched: boolean): void {
    this.onSpend(spendOf(endpoint, call, usageOf(call, completion), batched))
  }

  #save(key: string, reply: Reply, isRetry = false): boolean {
    try {
      return this.store?.write(key, reply) ?? true
    } catch (error) {
      if (!(error instanceof WriteFailed)) throw error
      // A cache may be read-only on purpose, as in CI.
      if (isBadPath(error)) {
        this.#warnOnce(
          `Replies cannot be saved (${error.code}), so another run will pay for them again. Give --cache-dir a folder that can be written.`,
        )
        return false
      }
      this.stops.fail(error)
      // The run has now given up the room that it kept for the calls in flight.
      return !isRetry && this.#save(key, reply, true)
    }
  }
}

export function replyOrThrow(outcome: Reply | CallFailed): Reply {
  if (outcome instanceof CallFailed) throw outcome
  return outcome
}
