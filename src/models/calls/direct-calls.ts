import pLimit from 'p-limit'
import { memoize } from '../../support/collections.js'
import { CallFailed, type ModelRequest, type Reply } from '../model.js'
import type { Client, Completion, Progress } from '../providers/completion.js'
import { diagnose, PassingFault } from '../providers/diagnose.js'
import type { Endpoint } from '../providers/endpoint.js'
import { PROVIDERS } from '../providers/spec.js'
import type { CallContext } from './call.js'
import { type Call, type Prompt, promptOf, worstCost } from './call.js'
import { replyOrThrow } from './outcomes.js'
import { withRetries } from './stops-and-retries.js'

const FEWEST_FAILURES_TO_GIVE_UP = 8

type Send = (endpoint: Endpoint, call: Call, request: ModelRequest) => Promise<Reply>

/** Sends calls one by one, `concurrency` at a time. A call keeps its slot while it backs off, which eases the load. */
export function directCalls(context: CallContext, concurrency: number): Send {
  const { outcomes, cap, stops, timeoutMs } = context
  const limit = pLimit(concurrency)
  const mostFailures = Math.max(FEWEST_FAILURES_TO_GIVE_UP, concurrency)
  const inFlight = new Map<string, Promise<Reply>>()
  const outageOf = memoize((_modelAndRole: string) => ({ failures: 0, last: '', hasAnswered: false }))
  const clientOf = memoize((endpoint: Endpoint) => PROVIDERS[endpoint.provider].openClient(endpoint, timeoutMs))

  async function attempt(endpoint: Endpoint, call: Call, prompt: Prompt): Promise<Reply> {
    const client = await clientOf(endpoint)
    const release = await cap.reserve(worstCost(endpoint, call, false))
    try {
      stops.throwIfStopped()
      const completion = await watched(client, endpoint, call, prompt, context)
      return replyOrThrow(outcomes.record(endpoint, call, completion, false))
    } finally {
      release()
    }
  }

  async function send(endpoint: Endpoint, call: Call, request: ModelRequest): Promise<Reply> {
    stops.interruption.throwIfAborted()
    // Another process may have answered it while it waited for a slot.
    const known = outcomes.find(call.key)
    if (known) return replyOrThrow(known)
    const outage = outageOf(`${endpoint.spec} ${call.role}`)
    const prompt = promptOf(call, request)
    try {
      const reply = await withRetries(() => {
        if (outage.failures < mostFailures) return attempt(endpoint, call, prompt)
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

  return (endpoint, call, request) => {
    let reply = inFlight.get(call.key)
    if (!reply) {
      reply = limit(send, endpoint, call, request).finally(() => inFlight.delete(call.key))
      inFlight.set(call.key, reply)
    }
    return reply
  }
}

/** Once a model has answered, an empty reply or a truncated prompt says more of the one call than of the server. */
function isSignOfOutage(failure: CallFailed, hasAnswered: boolean): boolean {
  if (failure.fault === 'empty' || failure.fault === 'truncated') return !hasAnswered
  return failure instanceof PassingFault
}

/** The time-out is on silence, not on the whole call: a slow local model that keeps writing is left to finish. */
async function watched(
  client: Client,
  endpoint: Endpoint,
  call: Call,
  prompt: Prompt,
  { outcomes, stops, timeoutMs }: CallContext,
): Promise<Completion> {
  const controller = new AbortController()
  const abort = () => controller.abort()
  const timer = setTimeout(abort, timeoutMs)
  stops.interruption.addEventListener('abort', abort)
  let arrived: Progress | undefined
  const onEvent = (progress: Progress): void => {
    arrived = progress
    timer.refresh()
  }
  try {
    return await client(prompt, { signal: controller.signal, onEvent })
  } catch (error) {
    if (arrived) outcomes.recordBroken(endpoint, call, arrived)
    if (!controller.signal.aborted) throw diagnose(error, endpoint)
    const silence = `sent nothing for ${timeoutMs / 1000} s. If it is only slow, raise --timeout.`
    throw new PassingFault('service', `${endpoint.spec} at ${endpoint.baseUrl} ${silence}`)
  } finally {
    clearTimeout(timer)
    stops.interruption.removeEventListener('abort', abort)
  }
}
