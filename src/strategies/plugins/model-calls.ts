import { SUMMARY_TOKENS } from '../../core/summarise-turns.js'
import type { Answerer } from '../../models/endpoint/loopback-endpoint.js'
import type { SummaryRequest } from '../../models/endpoint/summary-request.js'
import { fixedPartsOf, holdsPrompt } from '../../models/summary-text.js'
import type { CountTokens } from '../../text/tokenizer.js'
import type { Setting } from '../strategy.js'

/** For a request that sets no limit. The cap on spending needs one, and a real API would not stop at a summary's usual size. */
const UNLIMITED_REPLY_TOKENS = 4096

/** The model calls made during one call of a function. */
export class ModelCalls implements Answerer {
  readonly replies: string[] = []
  readonly countTokens: CountTokens
  /** Why the endpoint refused a request, if it did. */
  refusal: string | undefined
  private readonly underWay: Promise<unknown>[] = []
  private failure: { error: unknown } | undefined

  constructor(private readonly setting: Setting) {
    this.countTokens = setting.countTokens
  }

  answer({ maxTokens = UNLIMITED_REPLY_TOKENS, ...request }: SummaryRequest): Promise<string> {
    const { summarize, capacity, prompt = '', summaryTokens = SUMMARY_TOKENS } = this.setting
    const standIn = {
      system: '',
      text: holdsPrompt(request.text, prompt)
        ? fixedPartsOf(prompt).reduce((text, part) => text.replace(part, ''), request.text)
        : request.text,
      maxTokens: Math.min(maxTokens, summaryTokens, Math.ceil(capacity / 4)),
    }
    const reply = summarize({ ...request, maxTokens, standIn, essential: true })
    this.underWay.push(
      reply.then(
        (text) => this.replies.push(text),
        (error: unknown) => {
          this.failure ??= { error }
        },
      ),
    )
    return reply
  }

  turnedAway(reason: string): void {
    this.refusal ??= reason
  }

  /** Waits for the calls that the function did not wait for, and throws what any failed with, swallowed or not. */
  async settle(): Promise<void> {
    await Promise.all(this.underWay)
    if (this.failure) throw this.failure.error
  }
}
