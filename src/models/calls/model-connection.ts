import pLimit from 'p-limit'
import { loadTokenizer } from '../../tokens/tokenizer.js'
import type { Reservation } from '../cost/spend-cap.js'
import type { ModelRequest } from '../model.js'
import type { Client, Completion, Listener } from '../providers/completion.js'
import { diagnose, PassingFault } from '../providers/diagnose.js'
import type { Endpoint } from '../providers/endpoint.js'
import { PROVIDERS } from '../providers/spec.js'
import { ArrivingReply, mostTokensOf } from './arriving-reply.js'
import { type Call, type CallContext, promptOf, worstCost } from './call.js'
import type { Outcome } from './outcomes.js'
import { StreamTimer } from './stream-timer.js'

/** Streams one model's replies, each within the time-out, its allowance and the cap, whatever the server does. */
export class ModelConnection {
  #client: Promise<Client> | undefined
  /** The longest reply that passed its allowance. Such a server's later calls reserve as much. */
  #longestOverrun = 0
  /** Unknown until the first reply. */
  #keepsToLimits: boolean | undefined
  readonly #inTurn = pLimit(1)

  constructor(
    private readonly endpoint: Endpoint,
    private readonly context: CallContext,
  ) {}

  /** Makes one attempt, and records its outcome and its cost. */
  async attempt(call: Call, request: ModelRequest): Promise<Outcome> {
    // What has arrived is billed, cut or not. So under a cap, calls go together only to a server that keeps to limits.
    const goesAlone = () => this.context.cap.isSet && !this.#keepsToLimits
    const alone =
      goesAlone() && (await this.#inTurn(async () => goesAlone() && { outcome: await this.#attempt(call, request) }))
    return alone ? alone.outcome : this.#attempt(call, request)
  }

  async #attempt(call: Call, request: ModelRequest): Promise<Outcome> {
    const { endpoint, context } = this
    this.#client ??= PROVIDERS[endpoint.provider].openClient(endpoint, context.timeoutMs)
    const [client, countTokens] = await Promise.all([this.#client, loadTokenizer()])
    const reservation = await context.cap.reserve(() => {
      const output = this.#longestOverrun > 0 ? Math.max(this.#longestOverrun, mostTokensOf(call.maxTokens)) : undefined
      return worstCost(endpoint, call, false, output)
    })
    try {
      context.stops.throwIfStopped()
      const reply = new ArrivingReply(call.maxTokens, countTokens)
      const send = (listener: Listener) => client(promptOf(call, request), listener)
      const completion = await this.#stream(send, call, reply, reservation)
      this.#keepsToLimits = this.#keepsToLimits !== false && !completion.overran
      const { output = 0 } = completion.usage
      if (output > call.maxTokens) this.#longestOverrun = Math.max(this.#longestOverrun, output)
      const outcome = context.outcomes.keep(endpoint, call, completion, false)
      context.outcomes.charge(endpoint, call, completion, false)
      return outcome
    } finally {
      reservation.release()
    }
  }

  async #stream(
    send: (listener: Listener) => ReturnType<Client>,
    call: Call,
    reply: ArrivingReply,
    reservation: Reservation,
  ): Promise<Completion> {
    const { endpoint } = this
    const { outcomes, stops, timeoutMs } = this.context
    const controller = new AbortController()
    const abort = () => controller.abort()
    const timer = new StreamTimer(timeoutMs, abort)
    let overran = false
    stops.interruption.addEventListener('abort', abort)
    try {
      const stop = await send({
        fetch: timer.fetch,
        signal: controller.signal,
        onDelta: (delta) => {
          reply.add(delta)
          if (delta.text?.trim() || delta.reasoning?.trim()) timer.onText()
          else timer.onEmptyDelta()
          if (reply.tokens <= call.maxTokens) return
          overran = reply.isPastAllowance || !reservation.raiseTo(worstCost(endpoint, call, false, reply.tokens))
          if (overran) throw new Error('The reply ran past its allowance.')
        },
        onUsage: (usage) => Object.assign(reply, { usage, began: true }),
        onHiddenReasoning: () => Object.assign(reply, { reasoned: true }),
      })
      return reply.ended(stop)
    } catch (error) {
      if (overran) return reply.cutShort()
      // A stream that began is billed, however it ended.
      if (reply.began || (timer.accepted && controller.signal.aborted)) {
        outcomes.charge(endpoint, call, reply.cutShort(), false)
      }
      if (!timer.complaint) throw diagnose(error, endpoint, this.#keepsToLimits !== undefined)
      throw new PassingFault('service', `${endpoint.spec} at ${endpoint.baseUrl} ${timer.complaint}`)
    } finally {
      timer.stop()
      stops.interruption.removeEventListener('abort', abort)
    }
  }
}
