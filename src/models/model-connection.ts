import pLimit from 'p-limit'
import { loadTokenizer } from '../text/tokenizer.js'
import { ArrivingReply, mostTokensOf } from './arriving-reply.js'
import { type Call, type CallContext, promptOf, worstCost } from './call.js'
import type { ModelRequest } from './model.js'
import type { Outcome } from './outcomes.js'
import type { Client, Completion, Listener } from './providers/completion.js'
import { diagnose, PassingFault } from './providers/diagnose.js'
import type { Endpoint } from './providers/endpoint.js'
import { PROVIDERS } from './providers/spec.js'
import type { Reservation } from './spend-cap.js'

/** Pings show that a server is there, as it may be through long hidden thinking, but not that it will ever answer. */
const TIMEOUTS_OF_PINGS = 12
const LONGEST_TIMER_MS = 2 ** 31 - 1

/** Times one stream. The time-out is not on the whole call: a slow local model that keeps writing is left to finish. */
export class StreamTimer {
  /** What the server did for too long. */
  complaint: string | undefined
  /** The server accepted the request. */
  accepted = false
  readonly #silence: NodeJS.Timeout
  readonly #noText: NodeJS.Timeout
  #lastEmptyAt = Number.NEGATIVE_INFINITY
  #emptyForMs = 0

  constructor(
    private readonly timeoutMs: number,
    private readonly onTimeout: () => void,
  ) {
    const after = (ms: number, sent: string) => setTimeout(() => this.#giveUp(sent, ms), Math.min(ms, LONGEST_TIMER_MS))
    this.#silence = after(timeoutMs, 'nothing')
    this.#noText = after(timeoutMs * TIMEOUTS_OF_PINGS, 'only pings')
  }

  /** Both SDKs swallow pings and comments, so silence is measured on the bytes. */
  readonly fetch: typeof fetch = async (input, init) => {
    const response = await fetch(input, init)
    this.accepted = response.ok
    this.#silence.refresh()
    const heard = new TransformStream({
      transform: (bytes, stream) => {
        this.#silence.refresh()
        stream.enqueue(bytes)
      },
    })
    return response.body ? new Response(response.body.pipeThrough(heard), response) : response
  }

  onText(): void {
    this.#noText.refresh()
    this.#lastEmptyAt = Number.NEGATIVE_INFINITY
    this.#emptyForMs = 0
  }

  /** A steady run of these is a model that is stuck. One on each side of a long wait with pings is not. */
  onEmptyDelta(): void {
    const gap = performance.now() - this.#lastEmptyAt
    this.#lastEmptyAt = performance.now()
    if (gap < this.timeoutMs) this.#emptyForMs += gap
    if (this.#emptyForMs >= this.timeoutMs) this.#giveUp('only empty pieces', this.timeoutMs)
  }

  stop(): void {
    clearTimeout(this.#silence)
    clearTimeout(this.#noText)
  }

  #giveUp(sent: string, ms: number): void {
    this.complaint ??= `sent ${sent} for ${ms / 1000} s. If it is only slow, raise --timeout.`
    this.onTimeout()
  }
}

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
