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
