import type { Call, Prompt } from '../calls/call.js'
import { CallFailed, type Reply, type Usage } from '../model.js'

const CHARACTERS_A_TOKEN = 4
const LEADING_THOUGHTS = /^(\s*<(think|thinking|reasoning)>[\s\S]*?(<\/\2>|$))+/i
// Some chat templates put the opening tag in the prompt. A tag in quotes is part of the answer.
const UNOPENED_THOUGHT_END = /(?<![`'"])<\/think>/

/** A reply as the service gave it. */
export interface Completion {
  text: string
  stop: 'done' | 'cut' | 'refusal' | 'overflow'
  usage: Partial<Usage>
}

/** What has come of a reply so far. */
export interface Progress {
  usage: Partial<Usage>
  /** Those of reasoning included. */
  characters: number
}

export interface Watch {
  signal: AbortSignal
  /** Says that the stream is alive, and what there is to pay for should it break. */
  onEvent(progress: Progress): void
}

/** Makes one attempt at one call. */
export type Client = (prompt: Prompt, watch: Watch) => Promise<Completion>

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

export function usageOf(call: Call, { usage, text }: Pick<Completion, 'usage' | 'text'>): Usage {
  return {
    input: reportedPromptTokens(usage) > 0 ? (usage.input ?? 0) : call.promptTokens,
    cacheRead: usage.cacheRead ?? 0,
    cacheWrite: usage.cacheWrite ?? 0,
    output: usage.output || Math.ceil(text.length / CHARACTERS_A_TOKEN),
  }
}

/** The service counts the output only at the end, so that of a broken stream is reckoned from its length. */
export function usageSoFar(call: Call, { usage, characters }: Progress): Usage {
  const output = Math.max(usage.output ?? 0, Math.ceil(characters / CHARACTERS_A_TOKEN))
  return usageOf(call, { usage: { ...usage, output }, text: '' })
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
  const text = withoutThoughts(completion.text).trim()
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

function withoutThoughts(text: string): string {
  const end = UNOPENED_THOUGHT_END.exec(text)
  if (end && !text.slice(0, end.index).includes('<think>')) return text.slice(end.index + end[0].length)
  return text.replace(LEADING_THOUGHTS, '')
}
