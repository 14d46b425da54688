import { type SummaryRequest, sizeNote } from '../../models/summary-text.js'
import type { StrategyParameters } from '../../settings/strategy-settings.js'
import { InputError } from '../../support/errors.js'
import { cutToLength } from '../../text/tokenizer.js'
import { type ConfigurableStrategy, readParameter } from '../define-strategy.js'
import type { FunctionContext, FunctionOptions, MessageFunction } from '../plugins/message-function.js'
import { messageStrategy } from '../plugins/message-strategy.js'
import type { Setting } from '../strategy.js'

/** An OpenAI chat message, as the harness writes it. */
export type ChatMessage = {
  role: 'system' | 'user' | 'assistant' | 'tool'
  content: string
  tool_calls?: { id: string; type: 'function'; function: { name: string; arguments: string } }[]
  tool_call_id?: string
}

interface Chat {
  system: ChatMessage[]
  history: ChatMessage[]
  /** The user's new message, if there is one. The agents compact before they take it in. */
  pending: ChatMessage[]
}

export function partChat(messages: readonly ChatMessage[]): Chat {
  const start = messages[0]?.role === 'system' ? 1 : 0
  const end = messages.length - (messages.at(-1)?.role === 'user' ? 1 : 0)
  return { system: messages.slice(0, start), history: messages.slice(start, end), pending: messages.slice(end) }
}

/** What the agent has so far passes the threshold, or the new message would overflow the window. */
export function isDue(
  { system, history, pending }: Chat,
  threshold: number,
  { budget, countTokens }: Pick<FunctionContext, 'budget' | 'countTokens'>,
): boolean {
  const tokens = countTokens([...system, ...history])
  return history.length > 0 && (tokens > threshold || tokens + countTokens(pending) > budget)
}

/** By a call's id, the name of its tool. */
export function toolNames(messages: readonly ChatMessage[]): Map<string | undefined, string> {
  return new Map(messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => [call.id, call.function.name])))
}

/** The first `head` and the last `tail` characters, where that leaves any out. */
export function withoutMiddle(text: string, head: number, tail: number): string {
  const start = cutToLength(text, Math.floor(head))
  const end = text.slice(cutToLength(text, Math.max(0, text.length - Math.floor(tail))).length)
  const cut = `${start}\n[${text.length - start.length - end.length} characters left out]\n${end}`
  return cut.length < text.length ? cut : text
}

/** A number, or `auto` for what the agent itself would take. */
export type Auto = number | 'auto'

export interface Preset<P extends StrategyParameters> extends ConfigurableStrategy<P> {
  /** Whose policy it follows, and from which version. */
  readonly follows: string
}

interface Definition<P extends StrategyParameters> extends Pick<FunctionOptions, 'history' | 'description'> {
  name: string
  follows: string
  parameters: P
  prompt?: string
  /** What else it writes into its requests, which the extractive summarizer would take for history. */
  wording?: readonly string[]
}

/** The agents' sizes are meant for windows of 200,000 and more, which leave about this much after the reply. */
const FULL_SIZE_BUDGET = 180_000
const LONGEST_SUMMARY = 8192

/** One of an agent's own sizes, shrunk in proportion for a small window. */
export function scaled(size: number, budget: number): number {
  return Math.round(size * Math.min(1, budget / FULL_SIZE_BUDGET))
}

export function definePreset<P extends StrategyParameters>(
  policy: MessageFunction<ChatMessage, P>,
  definition: Definition<P>,
  parameters = definition.parameters,
): Preset<P> {
  const { name, description, follows, prompt, history, wording = [] } = definition
  const strategy = messageStrategy(policy, { name, description, history, parameters, ignoresQuery: true })
  return {
    ...{ ...strategy, follows, ownPrompt: prompt },
    start: (setting) =>
      strategy.start({
        ...setting,
        prompt: setting.prompt ?? prompt,
        summarize: (request) => setting.summarize(fitted(request, setting, wording)),
      }),
    with(changes) {
      const read = Object.entries(changes).map(([key, given]) => [key, readValue(definition, key, given)])
      return definePreset(policy, definition, { ...parameters, ...Object.fromEntries(read) })
    },
  }
}

function readValue({ name, parameters }: Definition<StrategyParameters>, key: string, given: unknown): unknown {
  if (given === 'auto' && parameters[key] === 'auto') return given
  if (key === 'trigger' && !(typeof given === 'number' && given > 0 && given <= 1)) {
    throw new InputError(
      `The parameter "trigger" of "${name}" is ${JSON.stringify(given)}. Give a share of the window, above 0 and up to 1, such as 0.8.`,
    )
  }
  const value = readParameter(name, parameters[key] === 'auto' ? { ...parameters, [key]: 0 } : parameters, key, given)
  if (typeof value === 'number' && !/^trigger$|Share$/.test(key) && !Number.isInteger(value))
    throw new InputError(`The parameter "${key}" of "${name}" is ${value}. Give a whole number.`)
  return value
}

/** The agents leave a summary's size to the model. In a small window, one of the usual size would fill it. */
function fitted(
  request: SummaryRequest,
  { capacity, summaryTokens }: Setting,
  wording: readonly string[],
): SummaryRequest {
  const maxTokens = Math.min(summaryTokens ?? LONGEST_SUMMARY, Math.ceil(capacity / 6))
  const limit = summaryTokens || maxTokens < LONGEST_SUMMARY ? sizeNote(maxTokens) : ''
  const { standIn } = request
  return {
    ...request,
    system: (request.system + limit).trim(),
    maxTokens,
    standIn: standIn && {
      ...standIn,
      text: wording.reduce((text, words) => text.replaceAll(words, ''), standIn.text),
      maxTokens: Math.min(maxTokens, standIn.maxTokens ?? maxTokens),
    },
  }
}
