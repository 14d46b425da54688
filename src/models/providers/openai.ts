import type OpenAI from 'openai'
import type { Prompt } from '../calls/call.js'
import type { Usage } from '../model.js'
import { BrokenStream, type Client, type Completion, type Watch } from './completion.js'
import type { Endpoint } from './endpoint.js'
import type { Provider } from './spec.js'

type LimitField = 'max_tokens' | 'max_completion_tokens'
/** Servers differ on where they put reasoning, and the SDK knows neither field. */
type Delta = { content?: string | null; reasoning?: string; reasoning_content?: string }

/** OpenAI, and every server that speaks its chat protocol. */
export const openai: Provider = {
  baseUrl: 'https://api.openai.com/v1',
  baseUrlEnv: 'OPENAI_BASE_URL',
  keyEnvs: ['OPENAI_API_KEY'],
  selfHosted: true,
  takesTemperature: true,
  thinking: { models: /^(o\d|gpt-[5-9])/, effort: undefined },
  hasMessageBatches: false,
  listPrice: () => undefined,
  openClient,
}

async function openClient(endpoint: Endpoint, timeout: number): Promise<Client> {
  const { default: Sdk } = await import('openai')
  const sdk = new Sdk({
    // The SDK insists on a key; local servers ignore it.
    apiKey: endpoint.key ?? 'none',
    ...endpoint.urlOptions,
    baseURL: endpoint.baseUrl,
    maxRetries: 0,
    timeout,
    logLevel: 'off',
  })
  // Ollama ignores the newer field without a word, so it is sent only where it is known or said to be needed.
  const isOpenAi = endpoint.baseUrl === openai.baseUrl || openai.thinking.models.test(endpoint.model)
  let limitField: LimitField = isOpenAi ? 'max_completion_tokens' : 'max_tokens'

  return async (prompt, watch) => {
    const tried = limitField
    try {
      return await complete(sdk, chatParams(endpoint, prompt, tried), watch)
    } catch (error) {
      if (tried !== 'max_tokens' || !(error instanceof Sdk.BadRequestError)) throw error
      if (!/(unsupported|not supported).*max_completion_tokens/is.test(error.message)) throw error
      limitField = 'max_completion_tokens'
      return complete(sdk, chatParams(endpoint, prompt, limitField), watch)
    }
  }
}

function chatParams(
  { model, temperature, effort }: Endpoint,
  { system, text, maxTokens }: Prompt,
  limitField: LimitField,
): OpenAI.ChatCompletionCreateParamsStreaming {
  return {
    model,
    messages: [...(system ? [{ role: 'system' as const, content: system }] : []), { role: 'user', content: text }],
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
  { signal, onEvent }: Watch,
): Promise<Completion> {
  const { data: stream, response } = await sdk.chat.completions.create(params, { signal }).withResponse()
  let text = ''
  let usage: Partial<Usage> = {}
  let finish: string | undefined
  let refused = false
  let thought = 0
  for await (const chunk of stream) {
    const choice = chunk.choices?.[0]
    const delta: Delta = choice?.delta ?? {}
    text += delta.content ?? ''
    thought += (delta.reasoning_content ?? delta.reasoning)?.length ?? 0
    refused ||= Boolean(choice?.delta?.refusal)
    finish = choice?.finish_reason || finish
    if (chunk.usage) usage = readUsage(chunk.usage)
    onEvent({ usage, characters: thought + text.length })
  }
  // Gateways and vLLM report a failure midway as a reason for finishing.
  if (!finish || finish === 'error' || finish === 'abort') throw new BrokenStream(response)
  if (refused || finish === 'content_filter') return { text, usage, stop: 'refusal' }
  return { text, usage, stop: finish === 'length' ? 'cut' : 'done' }
}

function readUsage(usage: OpenAI.CompletionUsage): Partial<Usage> {
  // Unlike Anthropic's, this count of the prompt includes its cached tokens.
  const cacheRead = usage.prompt_tokens_details?.cached_tokens ?? 0
  return { input: Math.max(0, (usage.prompt_tokens ?? 0) - cacheRead), cacheRead, output: usage.completion_tokens }
}
