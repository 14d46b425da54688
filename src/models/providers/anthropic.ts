import type Anthropic from '@anthropic-ai/sdk'
import type { Price } from '../../settings/model-settings.js'
import type { Prompt } from '../calls/call.js'
import type { Usage } from '../model.js'
import { BrokenStream, type Client, type Completion } from './completion.js'
import type { Endpoint } from './endpoint.js'
import type { Provider } from './spec.js'

const STOPS: Partial<Record<Anthropic.StopReason, Completion['stop']>> = {
  max_tokens: 'cut',
  refusal: 'refusal',
  model_context_window_exceeded: 'overflow',
}

const PRICES = new Map<string, Price>([
  ['claude-haiku-5-5', { input: 0.1, output: 0.5 }],
  ['claude-haiku-4-5', { input: 1, output: 5 }],
  ['claude-sonnet-5-5', { input: 2, output: 10 }],
  ['claude-sonnet-5-6', { input: 2, output: 10 }],
  ['claude-opus-5-5', { input: 4, output: 20 }],
])

export const anthropic: Provider = {
  baseUrl: 'https://api.anthropic.com',
  baseUrlEnv: 'ANTHROPIC_BASE_URL',
  keyEnvs: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  selfHosted: false,
  takesTemperature: false,
  thinking: { models: /^claude-[a-z]+-([5-9]|\d\d)(-|$)/, effort: 'low' },
  hasMessageBatches: true,
  listPrice(model, promptTokens) {
    const name = model.replace(/-\d{8}$/, '')
    return name === 'claude-haiku-5-5' && promptTokens > 100_000 ? { input: 0.5, output: 2.5 } : PRICES.get(name)
  },
  openClient,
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
  })
}

async function openClient(endpoint: Endpoint, timeout: number): Promise<Client> {
  const sdk = await openAnthropicSdk(endpoint, timeout)
  return async (prompt, { signal, onEvent }) => {
    const { data: stream, response } = await sdk.messages
      .create({ ...messageParams(endpoint, prompt), stream: true }, { signal })
      .withResponse()
    const completion: Completion = { text: '', stop: 'done', usage: {} }
    let ended = false
    let thought = 0
    for await (const event of stream) {
      if (event.type === 'message_start') completion.usage = readUsage(event.message.usage)
      else if (event.type === 'content_block_start' && event.content_block.type === 'text') {
        completion.text += event.content_block.text ?? ''
      } else if (event.type === 'content_block_delta' && event.delta.type === 'text_delta') {
        completion.text += event.delta.text
      } else if (event.type === 'content_block_delta' && event.delta.type === 'thinking_delta') {
        thought += event.delta.thinking?.length ?? 0
      } else if (event.type === 'message_delta') {
        completion.stop = readStop(event.delta.stop_reason)
        completion.usage = readUsage(event.usage, completion.usage)
      } else if (event.type === 'message_stop') ended = true
      onEvent({ usage: completion.usage, characters: thought + completion.text.length })
    }
    if (!ended) throw new BrokenStream(response)
    return completion
  }
}

export function messageParams(
  { model, effort }: Endpoint,
  { system, text, maxTokens }: Prompt,
): Anthropic.MessageCreateParamsNonStreaming {
  return {
    model,
    max_tokens: maxTokens,
    ...(system && { system }),
    messages: [{ role: 'user', content: text }],
    ...(effort && { output_config: { effort: effort as Anthropic.OutputConfig['effort'] } }),
  }
}

export function readMessage({ content, stop_reason, usage }: Anthropic.Message): Completion {
  return {
    text: content.map((block) => (block.type === 'text' ? block.text : '')).join(''),
    stop: readStop(stop_reason),
    usage: readUsage(usage),
  }
}

function readStop(reason: Anthropic.StopReason | null): Completion['stop'] {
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
