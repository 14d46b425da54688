import pLimit from 'p-limit'
import { loadTokenizer } from '../text/tokenizer.js'
import { type Call, promptOf, worstCost } from './call.js'
import { diagnose, PassingFault } from './faults.js'
import { CallFailed, type ModelRequest } from './model.js'
import type { CallContext, CallOutcome } from './outcomes.js'
import { openAnthropicClient } from './providers/anthropic.js'
import type { Client, Listener } from './providers/client.js'
import {
  ArrivingReply,
  CHARACTERS_A_TOKEN,
  type Completion,
  isFarTooFew,
  mostTokensOf,
  reportedPromptTokens,
} from './providers/completion.js'
import type { Endpoint } from './providers/endpoint.js'
import { openOpenAiClient } from './providers/openai.js'
import type { Reservation } from './spend-cap.js'

/** Pings show that a server is there, as it may be through long hidden thinking, but not that it will ever answer. */
const TIMEOUTS_OF_PINGS = 12
export const LONGEST_TIMER_MS = 2 ** 31 - 1
/** A response may take this much, and more for each token that it is allowed, which may come as an event of its own. */
const RESPONSE_BYTES = { base: 8_000_000, perToken: 600 }
const PADDING_TOKENS = 400

/** Watches one response's time and size. The time-out is not on the whole call: a slow local model that keeps writing is left to finish. */
class ResponseWatch {
  /** What the server did for too long. */
  complaint: string | undefined
  /** The server accepted the request. */
  accepted = false
  isStream = true
  bytes = 0
  readonly #silence: NodeJS.Timeout
  readonly #noText: NodeJS.Timeout
  #lastEmptyAt = Number.NEGATIVE_INFINITY
  #emptyForMs = 0

  constructor(
    private readonly timeoutMs: number,
    readonly mostBytes: number,
    private readonly abort: () => void,
  ) {
    const after = (ms: number, sent: string) => setTimeout(() => this.#giveUp(sent, ms), Math.min(ms, LONGEST_TIMER_MS))
    this.#silence = after(timeoutMs, 'nothing')
    this.#noText = after(timeoutMs * TIMEOUTS_OF_PINGS, 'only pings')
  }

  /** Both SDKs swallow pings and comments, so silence is measured on the bytes. */
  readonly fetch: typeof fetch = async (input, init) => {
    const response = await fetch(input, init)
    this.accepted = response.ok
    this.isStream = !response.headers.get('content-type')?.includes('application/json')
    this.#silence.refresh()
    return response.body ? new Response(this.#watched(response.body.getReader()), response) : response
  }

  /** A `TransformStream` would do the same with three streams, and they are dear to make. */
  #watched(body: ReadableStreamDefaultReader<Uint8Array>): ReadableStream<Uint8Array> {
    return new ReadableStream({
      pull: async (stream) => {
        const { done, value } = await body.read()
        if (done) return stream.close()
        this.#silence.refresh()
        this.bytes += value.length
        if (this.bytes <= this.mostBytes) return stream.enqueue(value)
        await body.cancel()
        throw new Error('The response is too long.')
      },
      cancel: (reason) => body.cancel(reason),
    })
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
    this.abort()
  }
}

/** Streams one model's replies, each within the time-out, its allowance and the cap, whatever the server does. */
export class ModelConnection {
  #client: Promise<Client> | undefined
  /** The longest reply that passed its allowance. Such a server's later calls reserve as much. */
  #longestOverrun = 0
  /** Unknown until the first reply. */
  #keepsToLimits: boolean | undefined
  /** It answers whole, so a reply is billed before we can cut it. */
  #answersWhole = false
  /** The lowest share of our count that it has reported for a prompt that it read whole. */
  #lowestCount = 1
  readonly #inTurn = pLimit(1)

  constructor(
    private readonly endpoint: Endpoint,
    private readonly context: CallContext,
  ) {}

  /** Makes one attempt, and records its outcome and its cost. */
  async attempt(call: Call, request: ModelRequest): Promise<CallOutcome> {
    // What has arrived is billed, cut or not. So under a cap, calls go together only to a server that streams and keeps to limits.
    const goesAlone = () => this.context.cap.isSet && (!this.#keepsToLimits || this.#answersWhole)
    const alone =
      goesAlone() && (await this.#inTurn(async () => goesAlone() && { outcome: await this.#attempt(call, request) }))
    return alone ? alone.outcome : this.#attempt(call, request)
  }

  async #attempt(call: Call, request: ModelRequest): Promise<CallOutcome> {
    const keep = (completion: Completion): CallOutcome =>
      this.context.outcomes.keep(this.endpoint, call, completion, false)
    const result = await this.#complete(call, request, (completion) =>
      this.#mayBeTruncated(call, request, completion) ? { doubted: completion } : { outcome: keep(completion) },
    )
    if (!result.doubted) return result.outcome
    return keep({ ...result.doubted, truncated: await this.#isTruncated(call, request, result.doubted) })
  }

  /** Tokenizers count ASCII much alike, so a count a tenth below ours calls for a check. */
  #mayBeTruncated(call: Call, request: ModelRequest, { usage, stop }: Completion): boolean {
    const read = reportedPromptTokens(usage)
    if (read === 0 || stop === 'refusal' || stop === 'overflow' || isFarTooFew(call, read)) return false
    // Some gateways only estimate.
    if (Math.abs(read - call.characters / CHARACTERS_A_TOKEN) <= 8) return false
    return read > PADDING_TOKENS && read < 0.9 * this.#lowestCount * asciiTokens(request)
  }

  /** Sends the prompt again, made longer. A server that drops what passes its context then counts no more than before. */
  async #isTruncated(call: Call, request: ModelRequest, { usage }: Completion): Promise<boolean> {
    const padding = `\n${' the'.repeat(PADDING_TOKENS)}`
    const messages = request.messages && [...request.messages, { role: 'user' as const, content: padding }]
    const longer = { ...request, text: request.text + padding, messages }
    const read = reportedPromptTokens(usage)
    const readAgain = await this.#complete(call, longer, (again) => reportedPromptTokens(again.usage)).catch(
      (error) => {
        // A server that refuses a long prompt cuts none in silence.
        if (error instanceof CallFailed && error.fault === 'overflow') return Number.POSITIVE_INFINITY
        throw error
      },
    )
    if (readAgain < read + PADDING_TOKENS / 4) return true
    this.#lowestCount = Math.min(this.#lowestCount, read / asciiTokens(request))
    return false
  }

  /** Sends one request within the cap. `use` comes before the charge, so that what is paid for has been kept. */
  async #complete<T>(call: Call, request: ModelRequest, use: (completion: Completion) => T): Promise<T> {
    const { endpoint, context } = this
    const open = { anthropic: openAnthropicClient, openai: openOpenAiClient }[endpoint.provider]
    this.#client ??= open(endpoint, context.timeoutMs)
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
      const result = use(completion)
      context.outcomes.charge(endpoint, call, completion, false)
      return result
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
    const mostBytes = RESPONSE_BYTES.base + RESPONSE_BYTES.perToken * mostTokensOf(call.maxTokens)
    const watch = new ResponseWatch(timeoutMs, mostBytes, abort)
    const server = `${endpoint.spec} at ${endpoint.baseUrl}`
    let overran = false
    stops.interruption.addEventListener('abort', abort)
    try {
      const stop = await send({
        fetch: watch.fetch,
        signal: controller.signal,
        onDelta: (delta) => {
          reply.add(delta)
          if (delta.text?.trim() || delta.reasoning?.trim()) watch.onText()
          else watch.onEmptyDelta()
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
      if (watch.bytes > watch.mostBytes) {
        const output = watch.isStream ? reply.tokens : Math.ceil(watch.bytes / CHARACTERS_A_TOKEN)
        if (watch.accepted) outcomes.charge(endpoint, call, { text: '', stop: 'cut', usage: { output } }, false)
        throw new CallFailed('service', `${server} sent over ${Math.floor(mostBytes / 1e6)} MB for one reply.`)
      }
      // A stream that began is billed, however it ended.
      if (reply.began || (watch.accepted && controller.signal.aborted)) {
        outcomes.charge(endpoint, call, reply.cutShort(), false)
      }
      if (!watch.complaint) throw diagnose(error, endpoint, this.#keepsToLimits !== undefined)
      throw new PassingFault('service', `${server} ${watch.complaint}`)
    } finally {
      watch.stop()
      this.#answersWhole ||= watch.accepted && !watch.isStream
      stops.interruption.removeEventListener('abort', abort)
    }
  }
}

/** Our count of a prompt, less the most that its other characters could add: a token for each of their bytes. */
function asciiTokens({ system, text, promptTokens }: ModelRequest): number {
  return promptTokens - Buffer.byteLength((system + text).replace(/\p{ASCII}+/gu, ''))
}
