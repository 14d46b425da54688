import type { Summarize } from '../../core/summarise-turns.js'
import { memoize } from '../../support/collections.js'
import { sha256 } from '../../support/hash.js'
import { joinNormalised, normalise } from '../../text/normalise.js'
import type { SessionWork } from './session-work.js'

/** Also at a colon and at an escaped line break, which part a label or a prompt from the history beside it. */
const SENTENCE_END = /[.!?:]\s|[\n。…]|\\n/
/** Far more than any prompt has. */
const MOST_SENTENCES = 500

/** The sentences that a strategy's code sends to the summarizer, beyond the session's own and the run's prompt. */
export class OwnWording {
  readonly hashes: string[] = []
  readonly #seen = new Set<string>()
  readonly #given: () => string
  readonly #know: () => unknown

  constructor({ timeline, session, prompt, corpus }: SessionWork) {
    const texts = [prompt, session.system ?? '', ...timeline.items.map(({ text }) => text)]
    this.#given = memoize<void, string>(() => joinNormalised(texts.map((text) => corpus.pieceOf(text).normalised)))
    // Most of a request is known at once in this way, and needs no search.
    this.#know = memoize<void, unknown>(() => texts.map((text) => this.#unseenIn(text)))
  }

  watching(summarize: Summarize): Summarize {
    return async (request) => {
      this.#know()
      for (const sentence of this.#unseenIn(`${request.system}\n${request.text}`)) {
        if (this.hashes.length === MOST_SENTENCES) break
        const words = normalise(sentence).trim()
        if (!this.#given().includes(words)) this.hashes.push(sha256(words).slice(0, 8))
      }
      const reply = await summarize(request)
      // It comes back in the next request.
      this.#unseenIn(reply)
      return reply
    }
  }

  #unseenIn(text: string): string[] {
    return text.split(SENTENCE_END).filter((sentence) => !this.#seen.has(sentence) && this.#seen.add(sentence))
  }
}
