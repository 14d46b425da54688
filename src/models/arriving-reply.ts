import type { CountTokens } from '../text/tokenizer.js'
import type { Usage } from './model.js'
import { CHARACTERS_A_TOKEN, type Completion, type Delta, type Stop } from './providers/completion.js'

/** Text is counted in pieces of this length, so that how a server divides its stream changes nothing. */
const PIECE = 256

/** The length at which we cut a reply that the server has not. */
export function mostTokensOf(allowance: number): number {
  return 2 * allowance + 256
}

/** For a reply that came whole, in a batch. */
export function heldToAllowance(whole: Completion, allowance: number, countTokens: CountTokens): Completion {
  const reply = Object.assign(new ArrivingReply(allowance, countTokens), { usage: whole.usage })
  reply.add(whole)
  return reply.isPastAllowance ? { ...reply.cutShort(), reasoned: whole.reasoned } : whole
}

/** A reply while it streams in. The service counts the output only at the end, so we keep a count of our own. */
export class ArrivingReply {
  usage: Partial<Usage> = {}
  reasoned = false
  /** Something has come that the service will bill. */
  began = false
  #text = ''
  #uncounted = ''
  #counted = 0
  /** How much of the text had come when the allowance ran out. */
  #allowedLength: number | undefined

  constructor(
    private readonly allowance: number,
    private readonly countTokens: CountTokens,
  ) {}

  /** Reasoning included. */
  get tokens(): number {
    return this.#counted + Math.ceil(this.#uncounted.length / CHARACTERS_A_TOKEN)
  }

  /** Well past it, since our count is not the server's. */
  get isPastAllowance(): boolean {
    return this.tokens > mostTokensOf(this.allowance)
  }

  add({ text = '', reasoning = '' }: Delta): void {
    this.began = true
    this.reasoned ||= reasoning !== ''
    this.#text += text
    this.#uncounted += reasoning + text
    while (this.#uncounted.length >= PIECE) {
      this.#counted += Math.max(this.countTokens(this.#uncounted.slice(0, PIECE)), PIECE / CHARACTERS_A_TOKEN)
      this.#uncounted = this.#uncounted.slice(PIECE)
      if (this.#counted >= this.allowance)
        this.#allowedLength ??= Math.max(0, this.#text.length - this.#uncounted.length)
    }
  }

  ended(stop: Stop): Completion {
    const usage = { ...this.usage, output: this.usage.output || this.tokens }
    return { text: this.#text, reasoned: this.reasoned, stop, usage }
  }

  /** For a stream that did not reach its end: about what a server that keeps to the allowance would have sent. */
  cutShort(): Completion {
    const text = this.#text.slice(0, this.#allowedLength).replace(/\p{Surrogate}$/u, '')
    // A count within the allowance is from the start of the stream.
    const counted = this.usage.output ?? 0
    const usage = { ...this.usage, output: counted > this.allowance ? counted : Math.max(counted, this.tokens) }
    return { text, reasoned: this.reasoned, stop: 'cut', overran: true, usage }
  }
}
