import { answerOf, CHARACTERS_A_TOKEN, type Completion } from '../providers/completion.js'
import type { Endpoint } from '../providers/endpoint.js'
import type { Call } from './call.js'

const USUAL_ROOM = 4000
const ROOMS = [USUAL_ROOM, 16_000]

/** Finds out from its replies how much room a model needs to think, since its name often does not tell. */
export class ThinkingRoom {
  /** By SPEC. Their later calls begin with room, and so are not paid for twice. */
  readonly #thinkers = new Set<string>()
  /** By key, for the calls that are to be made again. */
  readonly #wanted = new Map<string, number>()

  /** The call as it should now be sent. Its key stays, so that the next run finds the reply at once. */
  given(endpoint: Endpoint, call: Call): Call {
    const room = this.#wanted.get(call.key) ?? (this.#thinkers.has(endpoint.spec) ? USUAL_ROOM : 0)
    const more = room - roomOf(endpoint, call)
    return more > 0 ? { ...call, maxTokens: call.maxTokens + more, thinkingTokens: room } : call
  }

  /** Whether thinking crowded out the answer, and the call is to be made again. A room that the user set stands. */
  wantsMore(endpoint: Endpoint, call: Call, completion: Completion): boolean {
    this.#wanted.delete(call.key)
    const room = roomOf(endpoint, call)
    if (!isCrowdedOut(completion, call.maxTokens - room)) {
      if (call.thinkingTokens) this.#thinkers.add(endpoint.spec)
      return false
    }
    const next = ROOMS.find((larger) => larger > room)
    if (next === undefined || endpoint.settings.thinkingTokens !== undefined) return false
    this.#wanted.set(call.key, next)
    return true
  }
}

function roomOf(endpoint: Endpoint, call: Call): number {
  return call.thinkingTokens ?? endpoint.thinkingTokens
}

function isCrowdedOut(completion: Completion, allowance: number): boolean {
  if (completion.stop !== 'cut') return false
  const answer = answerOf(completion)
  const thought = completion.reasoned || answer !== completion.text.trim()
  return answer === '' || (thought && Buffer.byteLength(answer) / CHARACTERS_A_TOKEN < allowance)
}
