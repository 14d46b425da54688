import { createHash } from 'node:crypto'
import type { ModelRequest, ModelRole, Spend, Usage } from './model.js'
import type { Outcomes } from './outcomes.js'
import { costOf } from './prices.js'
import type { Endpoint } from './providers/endpoint.js'
import type { SpendCap } from './spend-cap.js'
import type { StopSwitch } from './stops-and-retries.js'

// Claude's tokenizer, for one, counts markedly more than ours.
const OTHER_TOKENIZERS = 1.5

/** What is needed to judge, price and store a reply. It holds none of the prompt, so many can wait for a batch. */
export interface Call {
  /** A hash of all that shapes the reply. */
  key: string
  role: ModelRole
  promptTokens: number
  characters: number
  /** With the room for thinking. */
  maxTokens: number
  /** That room, where it is more than the model's settings give. */
  thinkingTokens?: number
}

/** What all of a run's calls share, whether they go directly or in a batch. */
export interface CallContext {
  outcomes: Outcomes
  cap: SpendCap
  stops: StopSwitch
  retries: number
  timeoutMs: number
  warn(message: string): void
}

export interface Prompt {
  system: string
  text: string
  messages?: ModelRequest['messages']
  maxTokens: number
}

export function describeCall(endpoint: Endpoint, role: ModelRole, request: ModelRequest): Call {
  const { provider, baseUrl, model, temperature, effort, thinkingTokens } = endpoint
  const { system, text, maxTokens, promptTokens, repeat } = request
  const shape = [provider, baseUrl, model, temperature, effort, thinkingTokens, maxTokens, repeat, system.length]
  if (request.messages) shape.push(JSON.stringify(request.messages))
  return {
    key: createHash('sha256').update(JSON.stringify(shape)).update(system).update(text).digest('hex'),
    role,
    promptTokens,
    characters: system.length + text.length,
    maxTokens: maxTokens + thinkingTokens,
  }
}

/** Services refuse a request that holds half of a surrogate pair. */
export function promptOf({ maxTokens }: Call, { system, text, messages }: ModelRequest): Prompt {
  const mend = (part: string) => part.replace(/\p{Surrogate}/gu, '\ufffd')
  const mendAll = (_key: string, value: unknown): unknown => (typeof value === 'string' ? mend(value) : value)
  const conversation = messages && { messages: JSON.parse(JSON.stringify(messages, mendAll)) }
  return { system: mend(system), text: mend(text), maxTokens, ...conversation }
}

export function plainUsage(input: number, output: number): Usage {
  return { input, cacheRead: 0, cacheWrite: 0, output }
}

export function spendOf({ spec, settings }: Endpoint, { role }: Call, usage: Usage, batched: boolean): Spend {
  return {
    role,
    model: spec,
    calls: 1,
    usage,
    usd: costOf(spec, settings, usage, batched),
    ...(batched && { batched }),
  }
}

export function worstCost({ spec, settings }: Endpoint, call: Call, batched: boolean, output = call.maxTokens): number {
  const usage = plainUsage(Math.ceil(call.promptTokens * OTHER_TOKENIZERS), output)
  return costOf(spec, settings, usage, batched) ?? 0
}
