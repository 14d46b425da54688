import { MESSAGE_FORMATS } from '../../messages/formats.js'
import type { FormatName } from '../../messages/message-format.js'
import { toTurns } from '../../turns/to-turns.js'
import { writeMessages } from '../../turns/write-messages.js'
import type { Prompt } from '../call.js'
import type { ModelRequest, Usage } from '../model.js'
import type { Delta, Stop } from './completion.js'

/** Where a client reports what arrives. */
export interface Listener {
  /** For the request, so that the bytes which the SDK swallows are seen too. */
  fetch: typeof fetch
  signal: AbortSignal
  /** Throws once the stream is to be given up. */
  onDelta(delta: Delta): void
  onUsage(usage: Partial<Usage>): void
  /** For reasoning that the service does not show. */
  onHiddenReasoning(): void
}

/** Makes one attempt at one call, and says how the reply ended. */
export type Client = (prompt: Prompt, listener: Listener) => Promise<Stop>

const OWN_FETCH = Symbol()
type WithOwnFetch = RequestInit & { [OWN_FETCH]?: typeof fetch }

/** For an SDK's client. Each call has its own `fetch`, and a client for each would cost more than the rest of it. */
export const fetchOfCall: typeof fetch = (input, init?: WithOwnFetch) => (init?.[OWN_FETCH] ?? fetch)(input, init)

/** A request's options, for a client that was made with `fetchOfCall`. */
export function requestOptions({ fetch, signal }: Listener): { signal: AbortSignal; fetchOptions: object } {
  return { signal, fetchOptions: { [OWN_FETCH]: fetch } }
}

export class BrokenStream extends Error {
  override readonly name = 'BrokenStream'

  constructor(response: Response) {
    const type = response.headers.get('content-type') ?? 'untyped content'
    super(
      type.includes('event-stream')
        ? 'the stream ended before the reply did'
        : `the server answered with ${type}, not a stream; check the base URL`,
    )
  }
}

/** Some servers and proxies answer a request for a stream with the whole reply, and bill it like any other. */
export async function wholeReply<T extends object>(response: Response, field: keyof T): Promise<T | undefined> {
  if (!response.headers.get('content-type')?.includes('application/json')) return undefined
  const body = (await response.json()) as T & { error?: unknown }
  if (Array.isArray(body?.[field])) return body
  if (!body?.error) throw new BrokenStream(response)
  throw Object.assign(new Error(JSON.stringify(body.error)), { error: body.error })
}

const REASONING_PART = /think|reason|thought/

/** Reads content in any shape that servers send: a string, a typed part, or a list of either, at any depth. */
export function readContent(content: unknown): Required<Delta> {
  if (typeof content === 'string' || typeof content === 'number') return { text: String(content), reasoning: '' }
  if (Array.isArray(content)) {
    const parts = content.map(readContent)
    return { text: parts.map(({ text }) => text).join(''), reasoning: parts.map(({ reasoning }) => reasoning).join('') }
  }
  if (!content || typeof content !== 'object') return { text: '', reasoning: '' }
  const part: Record<string, unknown> = { ...content }
  const inner = readContent(part.text ?? part.thinking ?? part.reasoning ?? part.content ?? part.value)
  const isReasoning = REASONING_PART.test(String(part.type)) || Boolean(part.thought ?? part.thinking ?? part.reasoning)
  return isReasoning ? { text: '', reasoning: inner.reasoning + inner.text } : inner
}

/** What follows the system prompt, as one provider takes it. */
export function conversationOf<Message>(
  { text, messages }: Pick<ModelRequest, 'text' | 'messages'>,
  format: FormatName,
): Message[] {
  if (!messages) return [{ role: 'user', content: text } as Message]
  const uncounted = toTurns(messages, () => 0)
  return writeMessages(MESSAGE_FORMATS[format], uncounted) as Message[]
}
