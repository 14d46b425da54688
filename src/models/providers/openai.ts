import type OpenAI from 'openai'
import type { Prompt } from '../call.js'
import type { Usage } from '../model.js'
import {
  BrokenStream,
  type Client,
  conversationOf,
  fetchOfCall,
  type Listener,
  readContent,
  requestOptions,
  wholeReply,
} from './client.js'
import type { Stop } from './completion.js'
import type { Endpoint } from './endpoint.js'
import { PROVIDERS } from './endpoint.js'

type LimitField = 'max_tokens' | 'max_completion_tokens'
/** Servers differ on where they put reasoning, and the SDK knows neither field. */
type ChatDelta = Partial<Record<'content' | 'refusal' | 'reasoning' | 'reasoning_content', unknown>>
/** A gateway in front of Claude may pass on Anthropic's name for what the cache wrote. */
type ChatUsage = OpenAI.CompletionUsage & { cache_creation_input_tokens?: number }

export async function openOpenAiClient(endpoint: Endpoint, timeout: number): Promise<Client> {
  const { default: Sdk } = await import('openai')
  const sdk = new Sdk({
    // The SDK insists on a key; local servers ignore it.
    apiKey: endpoint.key ?? 'none',
    ...endpoint.urlOptions,
    ...(!endpoint.isUsualServer && { organization: null, project: null }),
    baseURL: endpoint.baseUrl,
    maxRetries: 0,
    timeout,
    logLevel: 'off',
    fetch: fetchOfCall,
  })
  // Ollama ignores the newer field without a word, so it is sent only where it is known or said to be needed.
  const { openai } = PROVIDERS
  const isOpenAi = endpoint.baseUrl === openai.baseUrl || openai.thinking.models.test(endpoint.model)
  let limitField: LimitField = isOpenAi ? 'max_completion_tokens' : 'max_tokens'

  return async (prompt, listener) => {
    const tried = limitField
    try {
      return await complete(sdk, chatParams(endpoint, prompt, tried), listener)
    } catch (error) {
      if (tried !== 'max_tokens' || !(error instanceof Sdk.BadRequestError)) throw error
      if (!/unsupported|not supported/i.test(error.message) || !error.message.includes('max_completion_tokens'))
        throw error
      limitField = 'max_completion_tokens'
      return complete(sdk, chatParams(endpoint, prompt, limitField), listener)
    }
  }
}

function chatParams(
  { model, temperature, effort }: Endpoint,
  { system, text, messages, maxTokens }: Prompt,
  limitField: LimitField,
): OpenAI.ChatCompletionCreateParamsStreaming {
  return {
    model,
    messages: [
      ...(system ? [{ role: 'system' as const, content: system }] : []),
      ...conversationOf<OpenAI.ChatCompletionMessageParam>({ text, messages }, 'openai'),
    ],
    [limitField]: maxTokens,
    temperature,
    reasoning_effort: effort as OpenAI.ReasoningEffort | undefined,
    stream: true,
    stream_options: { include_usage: true },
  }
}

async function complete(
  sdk: OpenAI,
  params: OpenAI.ChatCompletionCreateParamsStreaming,
  listener: Listener,
): Promise<Stop> {
  const { onDelta, onUsage, onHiddenReasoning } = listener
  const request = sdk.chat.completions.create(params, requestOptions(listener))
  const { data: stream, response } = await request.withResponse()
  const whole = await wholeReply<OpenAI.ChatCompletion>(response, 'choices')
  let finish: string | undefined
  let refused = false
  for await (const { choices, usage } of whole ? [asChunk(whole)] : stream) {
    const choice = choices?.[0]
    const delta: ChatDelta = choice?.delta ?? {}
    if (usage) onUsage(readUsage(usage))
    if (usage?.completion_tokens_details?.reasoning_tokens) onHiddenReasoning()
    const reasoning = { type: 'reasoning', text: delta.reasoning_content || delta.reasoning || delta.refusal }
    onDelta(readContent([reasoning, delta.content]))
    refused ||= Boolean(delta.refusal)
    finish = choice?.finish_reason || finish
  }
  // Gateways and vLLM report a failure midway as a reason for finishing.
  if (!finish || finish === 'error' || finish === 'abort') throw new BrokenStream(response)
  if (refused || finish === 'content_filter') return 'refusal'
  return finish === 'length' ? 'cut' : 'done'
}

function asChunk({ choices, usage }: OpenAI.ChatCompletion) {
  return { usage, choices: choices.map((one) => ({ delta: one.message, finish_reason: one.finish_reason || 'stop' })) }
}

function readUsage(usage: ChatUsage): Partial<Usage> {
  const prompt = usage.prompt_tokens ?? 0
  const cacheRead = usage.prompt_tokens_details?.cached_tokens ?? 0
  const cacheWrite = usage.prompt_tokens_details?.cache_write_tokens ?? usage.cache_creation_input_tokens ?? 0
  // Some servers bill reasoning that they count only in the total.
  const beyondPrompt = prompt > 0 ? (usage.total_tokens ?? 0) - prompt : 0
  return {
    // Unlike Anthropic's, this count of the prompt includes what the cache read and wrote.
    input: Math.max(0, prompt - cacheRead - cacheWrite),
    cacheRead,
    cacheWrite,
    output: Math.max(usage.completion_tokens ?? 0, beyondPrompt),
  }
}
