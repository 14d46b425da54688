import { memoize } from '../support/collections.js'
import { isBadPath, WriteFailed } from '../support/files.js'
import { type Call, spendOf } from './call.js'
import { PassingFault, type StopSwitch } from './faults.js'
import { CallFailed, type Reply, type Spend } from './model.js'
import { answerOf, CHARACTERS_A_TOKEN, type Completion, readCompletion, usageOf } from './providers/completion.js'
import type { Endpoint } from './providers/endpoint.js'
import type { ReplyStore } from './reply-store.js'
import type { SpendCap } from './spend-cap.js'

/** What all of a run's calls share, whether they go directly or in a batch. */
export interface CallContext {
  outcomes: Outcomes
  cap: SpendCap
  stops: StopSwitch
  retries: number
  timeoutMs: number
  warn(message: string): void
}

const USUAL_ROOM = 4000
const ROOMS = [USUAL_ROOM, 16_000]

/** Finds out from its replies how much room a model needs to think, since its name often does not tell. */
class ThinkingRoom {
  /** By SPEC. Their later calls begin with room, and so are not paid for twice. */
  readonly #thinkers = new Set<string>()
  /** By key, for the calls that are to be made again. */
  readonly #wanted = new Map<string, number>()

  /** The call as it should now be sent. Its key stays, so that the next run finds the reply at once. */
  given(endpoint: Endpoint, call: Call): Call {
    const room = this.#wanted.get(call.key) ?? (this.#thinkers.has(endpoint.spec) ? USUAL_ROOM : 0)
    const more = room - roomOf(endpoint, call)
    return more > 0 ? { ...call, maxTokens: call.maxTokens + more, thinkingTokens: room } : call
  }

  /** Whether thinking crowded out the answer, and the call is to be made again. A room that the user set stands. */
  wantsMore(endpoint: Endpoint, call: Call, completion: Completion): boolean {
    this.#wanted.delete(call.key)
    const room = roomOf(endpoint, call)
    if (!isCrowdedOut(completion, call.maxTokens - room)) {
      if (call.thinkingTokens) this.#thinkers.add(endpoint.spec)
      return false
    }
    const next = ROOMS.find((larger) => larger > room)
    if (next === undefined || endpoint.settings.thinkingTokens !== undefined) return false
    this.#wanted.set(call.key, next)
    return true
  }
}

function roomOf(endpoint: Endpoint, call: Call): number {
  return call.thinkingTokens ?? endpoint.thinkingTokens
}

function isCrowdedOut(completion: Completion, allowance: number): boolean {
  if (completion.stop !== 'cut') return false
  const answer = answerOf(completion)
  const thought = completion.reasoned || answer !== completion.text.trim()
  return answer === '' || (thought && Buffer.byteLength(answer) / CHARACTERS_A_TOKEN < allowance)
}

/** Nothing where the call is to be made again, with more room to think. */
export type CallOutcome = Reply | CallFailed | undefined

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
  keep(endpoint: Endpoint, call: Call, completion: Completion, batched: boolean): CallOutcome {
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
