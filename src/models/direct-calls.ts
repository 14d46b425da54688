import pLimit from 'p-limit'
import { memoize } from '../support/collections.js'
import type { Call } from './call.js'
import { PassingFault, withRetries } from './faults.js'
import { CallFailed, type ModelRequest, type Reply } from './model.js'
import { ModelConnection } from './model-connection.js'
import { type CallContext, replyOrThrow } from './outcomes.js'
import type { Endpoint } from './providers/endpoint.js'

const FEWEST_FAILURES_TO_GIVE_UP = 8

interface DirectCalls {
  send(endpoint: Endpoint, call: Call, request: ModelRequest): Promise<Reply>
  idle(): Promise<void>
}

/** Sends calls one by one, `concurrency` at a time. A call keeps its slot while it backs off, which eases the load. */
export function directCalls(context: CallContext, concurrency: number): DirectCalls {
  const { outcomes, stops } = context
  const limit = pLimit(concurrency)
  const mostFailures = Math.max(FEWEST_FAILURES_TO_GIVE_UP, concurrency)
  const inFlight = new Map<string, Promise<Reply>>()
  const outageOf = memoize((_modelAndRole: string) => ({ failures: 0, last: '', hasAnswered: false }))
  const connectionOf = memoize((endpoint: Endpoint) => new ModelConnection(endpoint, context))

  /** One attempt, and more for as long as thinking crowds out the answer. */
  async function attempt(endpoint: Endpoint, call: Call, request: ModelRequest): Promise<Reply> {
    const roomy = outcomes.thinkingRoom.given(endpoint, call)
    const outcome = await connectionOf(endpoint)
      .attempt(roomy, request)
      .catch((error) => {
        // The prompt itself may fit, so this is no overflow, which would leave the probe out for good.
        if (roomy === call || !(error instanceof CallFailed) || error.fault !== 'overflow') throw error
        const cure = "Raise the server's context length, or set a smaller thinkingTokens in the config."
        throw new CallFailed('empty', `No room to think for ${roomy.thinkingTokens} tokens. ${error.message} ${cure}`)
      })
    return outcome ? replyOrThrow(outcome) : attempt(endpoint, call, request)
  }

  async function send(endpoint: Endpoint, call: Call, request: ModelRequest): Promise<Reply> {
    stops.interruption.throwIfAborted()
    // Another process may have answered it while it waited for a slot.
    const known = outcomes.find(call.key)
    if (known) return replyOrThrow(known)
    const outage = outageOf(`${endpoint.spec} ${call.role}`)
    try {
      const reply = await withRetries(() => {
        if (outage.failures < mostFailures) return attempt(endpoint, call, request)
        throw new CallFailed('service', `Given up after ${mostFailures} calls in a row failed. ${outage.last}`)
      }, context)
      outage.failures = 0
      outage.hasAnswered = true
      return reply
    } catch (error) {
      if (error instanceof CallFailed && isSignOfOutage(error, outage.hasAnswered)) {
        outage.failures++
        outage.last = error.message
      }
      throw error
    }
  }

  return {
    async idle() {
      while (inFlight.size > 0) await Promise.allSettled(inFlight.values())
    },
    send(endpoint, call, request) {
      let reply = inFlight.get(call.key)
      if (!reply) {
        reply = limit(send, endpoint, call, request).finally(() => inFlight.delete(call.key))
        inFlight.set(call.key, reply)
      }
      return reply
    },
  }
}

/** Once a model has answered, an empty reply or a truncated prompt says more of the one call than of the server. */
function isSignOfOutage(failure: CallFailed, hasAnswered: boolean): boolean {
  if (failure.fault === 'empty' || failure.fault === 'truncated') return !hasAnswered
  return failure instanceof PassingFault
}
