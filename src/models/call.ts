import { createHash } from 'node:crypto'
import { type ModelRequest, type ModelRole, NO_USAGE, type Reply, type Spend, type Usage } from './model.js'
import { costOf } from './prices.js'
import type { Endpoint } from './providers/endpoint.js'
import { statesSize } from './summary-text.js'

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

export type Prompt = Pick<ModelRequest, 'system' | 'text' | 'messages' | 'maxTokens'>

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

export function spendOf({ spec, settings }: Endpoint, { role }: Call, usage: Usage, batched: boolean): Spend {
  const usd = costOf(spec, settings, usage, batched)
  return { role, model: spec, calls: 1, usage, usd, ...(batched && { batched }) }
}

export function worstCost({ spec, settings }: Endpoint, call: Call, batched: boolean, output = call.maxTokens): number {
  const usage = { ...NO_USAGE, input: Math.ceil(call.promptTokens * OTHER_TOKENIZERS), output }
  return costOf(spec, settings, usage, batched) ?? 0
}

/** Where a request states no size. Real agents' summaries take about 3,000 tokens. */
export const ASSUMED_REPLY_TOKENS: Record<ModelRole, number> = {
  summarizer: 3000,
  reader: 20,
  judge: 40,
  'probe-writer': 300,
}

// Each is one token, of 4.5 characters on average with its space.
const WORDS = (
  'the and for was but not all new old day way end set run use top ' +
  'with from that then plan work step note time part made kept next more some case'
).split(' ')

/** Filler for an estimate. It differs with the request, so that calls built on it are as distinct as real ones. */
export function assumedReply(key: string, role: ModelRole, request: ModelRequest): Reply {
  const { maxTokens, promptTokens, usualTokens = ASSUMED_REPLY_TOKENS[role] } = request
  const tokens = Math.max(1, statesSize(request) ? maxTokens : Math.min(usualTokens, maxTokens))
  const picks = createHash('shake256', { outputLength: tokens }).update(key).digest()
  const text = Array.from(picks, (pick) => WORDS[pick % WORDS.length]).join(' ')
  return { text, usage: { ...NO_USAGE, input: promptTokens, output: tokens } }
}
