import type { CountTokens } from '../../text/tokenizer.js'
import { answerIn } from '../answer-text.js'
import type { Call } from '../call.js'
import { CallFailed, type Reply, type Usage } from '../model.js'

export const CHARACTERS_A_TOKEN = 4

export type Stop = 'done' | 'cut' | 'refusal' | 'overflow'

/** A reply as the service gave it. */
export interface Completion {
  text: string
  /** Reasoning came apart from the text, shown or not. */
  reasoned?: boolean
  stop: Stop
  /** The server let it run past its allowance, and we cut it. */
  overran?: boolean
  /** A second call showed that the server had dropped some of the prompt. */
  truncated?: boolean
  usage: Partial<Usage>
}

/** One piece of a stream. */
export interface Delta {
  text?: string
  reasoning?: string
}

export function usageOf(call: Call, { usage, text }: Pick<Completion, 'usage' | 'text'>): Usage {
  return {
    input: reportedPromptTokens(usage) > 0 ? (usage.input ?? 0) : call.promptTokens,
    cacheRead: usage.cacheRead ?? 0,
    cacheWrite: usage.cacheWrite ?? 0,
    output: usage.output || Math.ceil(text.length / CHARACTERS_A_TOKEN),
  }
}

export function answerOf({ text, reasoned, stop }: Completion): string {
  return answerIn(text, { reasoned, cut: stop === 'cut' })
}

/** The reply, or why there is none that can be used. */
export function readCompletion(spec: string, call: Call, completion: Completion): Reply | CallFailed {
  const { stop } = completion
  if (stop === 'refusal') return new CallFailed('refusal', `${spec} refused to answer.`)
  if (stop === 'overflow') return new CallFailed('overflow', `${spec} ran out of context before it finished its reply.`)
  const read = reportedPromptTokens(completion.usage)
  if (completion.truncated || isFarTooFew(call, read)) {
    return new CallFailed(
      'truncated',
      `${spec} read only ${read} tokens of a prompt of about ${call.promptTokens}. Raise the server's context length (OLLAMA_CONTEXT_LENGTH for Ollama) or use a smaller --window.`,
    )
  }
  const text = answerOf(completion)
  if (text) return { text, usage: usageOf(call, completion), ...(stop === 'cut' && { cut: true }) }
  return new CallFailed(
    'empty',
    stop === 'cut'
      ? `${spec} used all ${call.maxTokens} tokens before it began to answer. Raise its thinkingTokens in the config.`
      : `${spec} gave ${completion.text.trim() ? 'only reasoning or a tool call, and no answer' : 'an empty reply'}.`,
  )
}

export function reportedPromptTokens({ input = 0, cacheRead = 0, cacheWrite = 0 }: Partial<Usage>): number {
  return input + cacheRead + cacheWrite
}

/** No tokenizer explains so low a count. The characters are the bound for scripts that another packs better than ours. */
export function isFarTooFew({ promptTokens, characters }: Call, read: number): boolean {
  return promptTokens > 256 && read > 0 && read < 0.65 * Math.min(promptTokens, characters / 3.5)
}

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
