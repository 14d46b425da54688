import { HISTORY_HEADING, PRIOR_END, PRIOR_HEADING, SUMMARY_TOKENS, type Summarize } from '../core/summarise-turns.js'
import type { ProviderMessage } from '../messages/message-format.js'
import type { CountTokens } from '../text/tokenizer.js'
import { readMessages, renderRead } from '../turns/read-messages.js'
import type { ModelRequest } from './model.js'

export interface SummaryRequest extends Pick<ModelRequest, 'system' | 'text' | 'messages'> {
  maxTokens?: number
  /** What the extractive summarizer is asked instead. It fills any allowance, and takes instructions for history. */
  standIn?: Parameters<Summarize>[0]
  /** A refusal could end the program that asks, so it is answered even for a context that could be done without. */
  essential?: boolean
}

/** A lone user message is an ordinary request, and so shares its cache entry with one. */
export function toSummaryRequest(array: readonly ProviderMessage[], maxTokens?: number): SummaryRequest {
  const read = readMessages(array)
  const firstSpoken = read.findIndex(({ role }) => role !== 'system')
  const instructions = read.splice(0, Math.max(0, firstSpoken))
  const system = instructions.map(({ content }) => content).join('\n\n')
  if (read.length === 1 && read[0]?.role !== 'assistant') return { system, text: read[0]?.content ?? '', maxTokens }
  // Ids are left out: a framework may draw them at random, and no reply would then be found in the cache.
  const messages = read.map(({ role, content, toolCalls }) => ({
    role,
    content,
    toolCalls: toolCalls.map(({ name, args, result }) => ({ name, args, result })),
  }))
  return { system, text: read.flatMap(renderRead).join(''), messages, maxTokens }
}

// The text of a request for a summary: its parts, the size that it asks for, and the prompt's slots.

/** Compact's own heading gives an instruction, which would be added to the prompt under test. */
const NEUTRAL_HEADING = 'PREVIOUS SUMMARY:\n'
const SIZE_NOTE = /(?:^|\n)\(Keep the summary under \d+ tokens\.\)$/

/** `{name}`, `{{ name }}` or `${name}`, as template languages write it. */
const slot = (names: string): RegExp => new RegExp(String.raw`\{\{\s*(?:${names})\s*\}\}|\$?\{(?:${names})\}`, 'gi')
const HISTORY = '(?:(?:chat|conversation|message)_?)?history|conversation|messages|transcript|new_lines'
const PRIOR = '(?:(?:previous|prior|existing)_?)?summary'

export function sizeNote(tokens: number): string {
  return `\n(Keep the summary under ${tokens} tokens.)`
}

export function statesSize({ system, text }: SummaryRequest): boolean {
  return SIZE_NOTE.test(system) || SIZE_NOTE.test(text)
}

export function neutralRequest(history: string, prior: string): string {
  return `${prior && NEUTRAL_HEADING + prior + PRIOR_END}${HISTORY_HEADING}${history}`
}

/** The run's size, for a request that sets none of its own. */
export function withSize(request: SummaryRequest, summaryTokens: number | undefined): SummaryRequest {
  if (!summaryTokens || request.maxTokens !== undefined) return request
  return { ...request, text: request.text + sizeNote(summaryTokens), maxTokens: summaryTokens }
}

/** What a model is sent when a strategy asks for a summary. */
export function toModelRequest(
  asked: SummaryRequest,
  run: { prompt: string; summaryTokens?: number; repeat: number; countTokens: CountTokens },
): ModelRequest {
  const { prompt, summaryTokens, repeat, countTokens } = run
  const request = withSize(asked, summaryTokens)
  // A prompt with a slot for the history is the whole request. What a function of messages sends goes as it is.
  const filled = request.system === prompt && !request.standIn ? filledPrompt(prompt, request.text) : undefined
  const { system, text } = filled === undefined ? request : { system: '', text: filled }
  const { messages, maxTokens = SUMMARY_TOKENS } = request
  return { system, text, messages, maxTokens, promptTokens: countTokens(system) + countTokens(text), repeat }
}

export function splitRequest(request: string): { prior: string; history: string } {
  const heading = [PRIOR_HEADING, NEUTRAL_HEADING].find((one) => request.startsWith(one)) ?? ''
  const end = heading ? request.indexOf(PRIOR_END + HISTORY_HEADING) : -1
  const rest = end < 0 ? request : request.slice(end + PRIOR_END.length)
  return {
    prior: end < 0 ? '' : request.slice(heading.length, end),
    history: rest.replace(HISTORY_HEADING, '').replace(SIZE_NOTE, ''),
  }
}

/** The prompt with the request in its slots. Nothing where it has no slot for the history. */
export function filledPrompt(prompt: string, request: string): string | undefined {
  if (!slot(HISTORY).test(prompt)) return undefined
  const { prior, history } = splitRequest(request)
  // With no slot of its own, the previous summary stays in front of the history.
  const material = prior && !slot(PRIOR).test(prompt) ? request.replace(SIZE_NOTE, '') : history
  // In one pass, since a history may itself speak of {summary}.
  const filled = prompt.replace(slot(`${HISTORY}|${PRIOR}`), (found) => (slot(HISTORY).test(found) ? material : prior))
  return filled + (SIZE_NOTE.exec(request)?.[0] ?? '')
}

/** A prompt's own words: what is left of it when a program has filled its slots, whatever their names. */
export function fixedPartsOf(prompt: string): string[] {
  return prompt.split(/\$?\{+\s*\w*\s*\}+|[{}]/).flatMap((part) => part.trim() || [])
}

export function holdsPrompt(request: string, prompt: string): boolean {
  return fixedPartsOf(prompt).every((part) => request.includes(part))
}
