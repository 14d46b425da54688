import type Anthropic from '@anthropic-ai/sdk'
import type { Prompt } from '../call.js'
import type { Usage } from '../model.js'
import {
  BrokenStream,
  type Client,
  conversationOf,
  fetchOfCall,
  readContent,
  requestOptions,
  wholeReply,
} from './client.js'
import type { Completion, Stop } from './completion.js'
import type { Endpoint } from './endpoint.js'

const STOPS: Partial<Record<Anthropic.StopReason, Stop>> = {
  max_tokens: 'cut',
  refusal: 'refusal',
  model_context_window_exceeded: 'overflow',
}

export async function openAnthropicSdk(endpoint: Endpoint, timeout: number): Promise<Anthropic> {
  const { default: Sdk } = await import('@anthropic-ai/sdk')
  // Given no key at all, the SDK would look for other credentials on the machine.
  const key = endpoint.key ?? 'none'
  return new Sdk({
    ...(endpoint.keyEnv === 'ANTHROPIC_AUTH_TOKEN' ? { authToken: key } : { apiKey: key }),
    ...endpoint.urlOptions,
    baseURL: endpoint.baseUrl,
    maxRetries: 0,
    timeout,
    streamIdleTimeout: timeout,
    logLevel: 'off',
    fetch: fetchOfCall,
  })
}

export async function openAnthropicClient(endpoint: Endpoint, timeout: number): Promise<Client> {
  const sdk = await openAnthropicSdk(endpoint, timeout)
  return async (prompt, listener) => {
    const { onDelta, onUsage, onHiddenReasoning } = listener
    const { data: stream, response } = await sdk.messages
      .create({ ...messageParams(endpoint, prompt), stream: true }, requestOptions(listener))
      .withResponse()
    const whole = await wholeReply<Anthropic.Message>(response, 'content')
    if (whole) {
      const { text, reasoned, stop, usage } = readMessage(whole)
      onUsage(usage)
      if (reasoned) onHiddenReasoning()
      onDelta({ text })
      return stop
    }
    let stop: Stop = 'done'
    let ended = false
    let usage: Partial<Usage> = {}
    for await (const event of stream) {
      if (event.type === 'message_stop') ended = true
      if (event.type === 'message_start' || event.type === 'message_delta') {
        usage = readUsage(event.type === 'message_start' ? event.message.usage : event.usage, usage)
        onUsage(usage)
      }
      if (event.type === 'message_delta') stop = readStop(event.delta.stop_reason)
      else if (event.type === 'content_block_start') {
        const block = event.content_block
        if (isThinking(block)) onHiddenReasoning()
        else if (block.type === 'text' && block.text) onDelta(readContent(block))
      } else if (event.type === 'content_block_delta') onDelta(readContent(event.delta))
    }
    if (!ended) throw new BrokenStream(response)
    return stop
  }
}

export function messageParams(
  { model, effort }: Endpoint,
  { system, text, messages, maxTokens }: Prompt,
): Anthropic.MessageCreateParamsNonStreaming {
  return {
    model,
    max_tokens: maxTokens,
    ...(system && { system }),
    messages: conversationOf({ text, messages }, 'anthropic'),
    ...(effort && { output_config: { effort: effort as Anthropic.OutputConfig['effort'] } }),
  }
}

export function readMessage({ content, stop_reason, usage }: Anthropic.Message): Completion {
  return {
    text: readContent(content.filter(({ type }) => type === 'text')).text,
    reasoned: content.some(isThinking),
    stop: readStop(stop_reason),
    usage: readUsage(usage),
  }
}

function isThinking({ type }: Anthropic.ContentBlock): boolean {
  return type === 'thinking' || type === 'redacted_thinking'
}

function readStop(reason: Anthropic.StopReason | null): Stop {
  return (reason && STOPS[reason]) ?? 'done'
}

function readUsage(usage: Partial<Anthropic.MessageDeltaUsage> | undefined, earlier: Partial<Usage> = {}) {
  return {
    input: usage?.input_tokens ?? earlier.input,
    cacheRead: usage?.cache_read_input_tokens ?? earlier.cacheRead,
    cacheWrite: usage?.cache_creation_input_tokens ?? earlier.cacheWrite,
    output: usage?.output_tokens ?? earlier.output,
  }
}
