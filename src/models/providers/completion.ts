import type { Call, Prompt } from '../call.js'
import { CallFailed, type Reply, type Usage } from '../model.js'

const LEADING_THOUGHTS = /^(\s*<(think|thinking|reasoning)>[\s\S]*?(<\/\2>|$))+/i
/** As models write it: opening a line or hard on a sentence's end, and with no space before what follows on that line. */
const END_OF_THOUGHTS = /(?<=^[ \t]*|[.!?。])<\/think>(?=[ \t]*$|[\p{L}\p{N}{[*#])/gmu

/** The text without the reasoning that some servers leave at its start. `reasoned`: this one sent it apart. */
export function withoutThoughts(text: string, reasoned = false): string {
  // Some chat templates put the opening tag in the prompt.
  for (const end of reasoned ? [] : text.matchAll(END_OF_THOUGHTS)) {
    const before = text.slice(0, end.index)
    if (before.includes('<think>')) break
    if (!endsInQuotation(before)) return text.slice(end.index + end[0].length)
  }
  return text.replace(LEADING_THOUGHTS, '')
}

function endsInQuotation(text: string): boolean {
  const isOpen = (within: string, mark: string): boolean => within.split(mark).length % 2 === 0
  const line = text.slice(text.lastIndexOf('\n') + 1)
  return isOpen(text, '```') || isOpen(line, '`') || isOpen(line, '"')
}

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
  usage: Partial<Usage>
}

/** One piece of a stream. */
export interface Delta {
  text?: string
  reasoning?: string
}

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

export function usageOf(call: Call, { usage, text }: Pick<Completion, 'usage' | 'text'>): Usage {
  return {
    input: reportedPromptTokens(usage) > 0 ? (usage.input ?? 0) : call.promptTokens,
    cacheRead: usage.cacheRead ?? 0,
    cacheWrite: usage.cacheWrite ?? 0,
    output: usage.output || Math.ceil(text.length / CHARACTERS_A_TOKEN),
  }
}

export function answerOf({ text, reasoned }: Completion): string {
  return withoutThoughts(text, reasoned).trim()
}

/** The reply, or why there is none that can be used. */
export function readCompletion(spec: string, call: Call, completion: Completion): Reply | CallFailed {
  const { stop } = completion
  if (stop === 'refusal') return new CallFailed('refusal', `${spec} refused to answer.`)
  if (stop === 'overflow') return new CallFailed('overflow', `${spec} ran out of context before it finished its reply.`)
  const read = reportedPromptTokens(completion.usage)
  if (wasTruncated(call, read)) {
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
      : `${spec} gave an empty reply.`,
  )
}

function reportedPromptTokens({ input = 0, cacheRead = 0, cacheWrite = 0 }: Partial<Usage>): number {
  return input + cacheRead + cacheWrite
}

// The count of characters is the lower bound for scripts that the server's tokenizer packs better than ours.
function wasTruncated({ promptTokens, characters }: Call, read: number): boolean {
  return promptTokens > 256 && read > 0 && read < 0.65 * Math.min(promptTokens, characters / 3.5)
}
